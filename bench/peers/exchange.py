"""What every peer script shares: JSON in, JSON out, and a timer."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")


def read_input() -> dict[str, Any]:
    given: dict[str, Any] = json.load(sys.stdin)
    return given


def write_output(output: object) -> None:
    """Prints on a last line of its own, since some peers print too."""
    print("\n" + json.dumps(output))


def best_seconds(work: Callable[[], Result], runs: int = 3) -> tuple[float, Result]:
    """The time of the fastest of several runs, and the last one's result."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result
