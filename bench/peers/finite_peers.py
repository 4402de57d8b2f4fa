"""Times the Fermi process and the small-mutation limit in EGTtools' compiled classes."""

import warnings
from itertools import combinations
from typing import Any

import numpy as np
from egttools.analytical import PairwiseComparison
from egttools.games import Matrix2PlayerGameHolder
from egttools.numerical import PairwiseComparisonNumerical
from egttools.utils import calculate_stationary_distribution
from exchange import best_seconds, read_input, write_output
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Large enough to hold the fitness of every state that a run visits.
CACHE_SIZE = 1_000_000


def fermi(matrix: Floats, given: dict[str, Any]) -> dict[str, Any]:
    """Both of its ways to run the process are timed: one gives time averages, the other only the last state."""
    size, selection, mutation = given["size"], given["selection"], given["mutation"]
    runs, steps = given["start"]["random"], given["steps"]
    start = np.bincount(np.arange(size) % len(matrix)).astype(np.uint64)
    game = Matrix2PlayerGameHolder(len(matrix), matrix)
    model = PairwiseComparisonNumerical(size, game, CACHE_SIZE)
    averaging, shares = best_seconds(
        lambda: model.estimate_strategy_distribution(runs, steps, 0, selection, mutation), 1
    )
    evolving, _ = best_seconds(lambda: [model.evolve(steps, selection, mutation, start) for _ in range(runs)], 1)
    return {"seconds": {"estimate_strategy_distribution": averaging, "evolve": evolving}, "shares": shares.tolist()}


def small_mutation(matrix: Floats, given: dict[str, Any]) -> dict[str, Any]:
    """Each pair of types is given its own game, which is several times faster than one call on the whole table."""
    types = len(matrix)

    def solve() -> Floats:
        transitions = np.zeros((types, types))
        for pair in combinations(range(types), 2):
            cells = np.ix_(pair, pair)
            game = Matrix2PlayerGameHolder(2, matrix[cells])
            model = PairwiseComparison(given["size"], game, 2 * given["size"])
            transitions[cells] = model.calculate_transition_and_fixation_matrix_sml(given["selection"])[1] / (types - 1)
        np.fill_diagonal(transitions, 1 - transitions.sum(axis=1))
        return np.asarray(calculate_stationary_distribution(transitions.transpose()))

    seconds, shares = best_seconds(solve)
    return {"seconds": {"PairwiseComparison, pair by pair": seconds}, "shares": shares.tolist()}


def main() -> None:
    warnings.simplefilter("ignore", RuntimeWarning)
    given = read_input()
    work = fermi if given["dynamics"] == "fermi" else small_mutation
    write_output(work(np.array(given["matrix"]), given))


if __name__ == "__main__":
    main()
