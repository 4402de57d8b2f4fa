"""Times a noisy round robin of memory-one strategies in Axelrod."""

import axelrod
from exchange import best_seconds, read_input, write_output


def main() -> None:
    given = read_input()
    rounds, noise, repetitions = given["rounds"], given["noise"], given["repetitions"]
    players = [
        axelrod.MemoryOnePlayer(tuple(chances[1:]), axelrod.Action.C if chances[0] else axelrod.Action.D)
        for chances in given["strategies"]
    ]

    def play() -> list[list[float]]:
        """Plays the matches directly, which spares the files and the analysis of a Tournament."""
        means = [[0.0] * len(players) for _ in players]
        for i, row in enumerate(players):
            for j, column in enumerate(players[: i + 1]):
                match = axelrod.Match(
                    (row.clone(), column.clone()), turns=rounds, noise=noise, seed=len(players) * i + j
                )
                share = 1 / repetitions / (2 if i == j else 1)
                for _ in range(repetitions):
                    match.play()
                    own, other = match.final_score_per_turn()
                    means[i][j] += share * float(own)
                    means[j][i] += share * float(other)
        return means

    seconds, means = best_seconds(play, runs=2)
    write_output({"seconds": seconds, "means": means})


main()
