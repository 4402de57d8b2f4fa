"""Times the replicator in Nashpy, EGTtools, NumPy and numba, each at the loosest tolerance that is accurate enough."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from egttools.analytical import replicator_equation, replicator_equation_n_player
from exchange import best_seconds, read_input, write_output
from log_shares import Floats, with_numba, with_numpy
from nashpy.learning.replicator_dynamics import get_derivative_of_fitness
from scipy.integrate import odeint, solve_ivp

# Takes starts and a tolerance, and gives the end of each start.
Solver = Callable[[Floats, float], Floats]
Derivative = Callable[[float, Floats], Floats]
# Starts, and their exact ends.
Sample = tuple[Floats, Floats]
# A run of this many seconds is timed only once.
LONG_ENOUGH = 5


def by_scipy(derivative: Derivative, time: float) -> dict[str, Solver]:
    """The libraries give the equation and leave its integration to SciPy.

    Both of SciPy's good methods are tried. The error is held relative, since a type that is rare now may win later.
    """

    def lsoda(starts: Floats, tolerance: float) -> Floats:
        solve = partial(odeint, derivative, t=[0, time], rtol=tolerance, atol=1e-30, mxstep=10**6, tfirst=True)
        return np.array([solve(start)[-1] for start in starts])

    def dop853(starts: Floats, tolerance: float) -> Floats:
        solve = partial(solve_ivp, derivative, (0, time), method="DOP853", rtol=tolerance, atol=1e-30)
        return np.array([solve(start).y[:, -1] for start in starts])

    return {"LSODA": lsoda, "DOP853": dop853}


def libraries(given: dict[str, Any]) -> Iterator[tuple[str, dict[str, Solver]]]:
    by_group = np.asfortranarray(given["payoffsByGroup"])
    size, time = given["groupSize"], given["time"]
    if size > 2:
        yield "EGTtools", by_scipy(lambda _, x: replicator_equation_n_player(x, by_group, size), time)
        return
    matrix = np.array(given["weights"])
    no_mutation = np.eye(len(matrix))
    yield "Nashpy", by_scipy(lambda t, x: get_derivative_of_fitness(x, t, matrix, no_mutation), time)
    # This is its Python function: the compiled one for two players gives another gradient in the pinned version.
    yield "EGTtools", by_scipy(lambda _, x: replicator_equation(x, matrix), time)


def tuned(solve: Solver, timed: Sample, hard: Sample, given: dict[str, Any]) -> dict[str, float]:
    """Times `timed` at the loosest tolerance that is accurate both there and on `hard`."""
    starts, exact = timed
    for tolerance in given["tolerances"]:
        if len(hard[0]) and np.abs(solve(hard[0], tolerance) - hard[1]).max() > given["accuracy"]:
            continue
        work = partial(solve, starts, tolerance)
        seconds, ends = best_seconds(work, runs=1)
        error = float(np.abs(ends - exact).max())
        if error <= given["accuracy"]:
            if seconds < LONG_ENOUGH:
                seconds = min(seconds, best_seconds(work, runs=2)[0])
            return {"seconds": seconds, "starts": len(starts), "tolerance": tolerance, "error": error}
    return {"seconds": np.inf}


def main() -> None:
    given = read_input()
    weights, members, starts = np.array(given["weights"]), np.array(given["members"]), np.array(given["starts"])

    def in_logs(method: Callable[..., Floats]) -> Solver:
        return lambda some, tolerance: method(weights, members, some, float(given["time"]), tolerance)

    exact = in_logs(with_numba)(starts, 1e-13)
    few = given["libraryStarts"]
    # A subset must meet the same accuracy as the whole, so it is joined by the starts that magnify errors most.
    hardness = np.abs(in_logs(with_numba)(starts, 1e-6) - exact).max(axis=1)
    hardest = np.argsort(-hardness)[: few // 10]
    hard = (starts[hardest], exact[hardest])
    entries = [(name, solvers, few) for name, solvers in libraries(given)]
    entries += [("NumPy", {"DOP853": in_logs(with_numpy)}, len(starts))]
    entries += [("numba", {"DOP853": in_logs(with_numba)}, len(starts))]
    timings = {}
    for name, solvers, count in entries:
        timed = (starts[:count], exact[:count])
        tried = {method: tuned(solve, timed, hard, given) for method, solve in solvers.items()}
        method = min((timing["seconds"], method) for method, timing in tried.items())[1]
        if "error" not in tried[method]:
            raise SystemExit(f"{name} was not accurate enough at any tolerance.")
        timings[name] = {"method": method, **tried[method]}
    write_output({"exact": exact.ravel().tolist(), "timings": timings})


if __name__ == "__main__":
    main()
