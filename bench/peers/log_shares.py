"""DOP853 in log-shares as one would write it for speed in NumPy and in numba, with the step control that deme uses.

`weights` has a row for each type and a column for each composition of the co-players, multinomial coefficients
included. `members` lists the co-players' types in each composition.
"""

import numba
import numpy as np
from numpy.typing import NDArray
from scipy.integrate import DOP853

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

STAGES = 12
# Row s leads to stage s + 1, and the last row to the step's result.
TABLEAU: Floats = np.vstack([DOP853.A[1:], DOP853.B])
ERRORS: Floats = np.vstack([DOP853.E5[:STAGES], DOP853.E3[:STAGES]])
# Below this log-share exp() would take its slow path, for a share that counts for nothing.
FLOOR = -100.0
# NumPy takes this many starts at a time, which keeps the slopes in the cache.
BATCH = 1024


def shares_of(logs: Floats) -> Floats:
    """One column for each start."""
    shares: Floats = np.exp(np.clip(logs, FLOOR, -FLOOR))
    shares /= shares.sum(axis=0)
    return shares


def numpy_batch(weights: Floats, members: Indices, starts: Floats, time: float, tolerance: float) -> Floats:
    """All starts at once, each with its own step. Those that finish leave the batch."""
    logs = np.log(starts.T.copy())
    ends = np.empty_like(logs)
    index = np.arange(len(starts))
    left = np.full(len(starts), time)
    step = np.full(len(starts), 0.2)
    while index.size:
        step = np.minimum(step, left)
        slopes = np.empty((STAGES, *logs.shape))
        flat = slopes.reshape(STAGES, -1)
        trial = logs
        for stage in range(STAGES):
            shares = shares_of(trial)
            terms = shares if members.shape[1] == 1 else shares[members[:, 0]]
            for seat in range(1, members.shape[1]):
                terms *= shares[members[:, seat]]
            np.matmul(weights, terms, out=slopes[stage])
            slopes[stage] -= np.einsum("ij,ij->j", shares, slopes[stage])
            trial = (TABLEAU[stage, : stage + 1] @ flat[: stage + 1]).reshape(logs.shape)
            trial *= step
            trial += logs
        scaled = (ERRORS @ flat).reshape(2, *logs.shape) / (1 + np.abs(np.maximum(logs, trial)))
        fifth, third = np.einsum("eij,eij->ej", scaled, scaled)
        error = step * fifth / (tolerance * np.sqrt(fifth + 0.01 * third + 1e-300))
        accepted = error <= 1
        logs = np.where(accepted, trial, logs)
        left -= step * accepted
        step *= np.clip(0.7 * (error + 1e-300) ** -0.125, 0.2, 10)
        going = left > 0
        if not going.all():
            ends[:, index[~going]] = logs[:, ~going]
            logs, index, left, step = np.ascontiguousarray(logs[:, going]), index[going], left[going], step[going]
    return shares_of(ends).T


def with_numpy(weights: Floats, members: Indices, starts: Floats, time: float, tolerance: float) -> Floats:
    firsts = range(0, len(starts), BATCH)
    return np.vstack([numpy_batch(weights, members, starts[at : at + BATCH], time, tolerance) for at in firsts])


@numba.njit(fastmath=True, error_model="numpy", inline="always")
def field(weights: Floats, members: Indices, logs: Floats, shares: Floats, terms: Floats, out: Floats) -> None:
    types, columns = weights.shape
    total = 0.0
    for i in range(types):
        shares[i] = np.exp(min(max(logs[i], FLOOR), -FLOOR))
        total += shares[i]
    for i in range(types):
        shares[i] *= 1 / total
    if members.shape[1] == 1:
        for k in range(columns):
            terms[k] = shares[k]
    else:
        for k in range(columns):
            terms[k] = shares[np.uint64(members[k, 0])] * shares[np.uint64(members[k, 1])]
        for seat in range(2, members.shape[1]):
            for k in range(columns):
                terms[k] *= shares[np.uint64(members[k, seat])]
    mean = 0.0
    for i in range(types):
        fitness = 0.0
        for k in range(columns):
            fitness += weights[i, k] * terms[k]
        out[i] = fitness
        mean += shares[i] * fitness
    for i in range(types):
        out[i] -= mean


@numba.njit(fastmath=True, error_model="numpy")
def numba_logs(weights: Floats, members: Indices, starts: Floats, time: float, tolerance: float) -> Floats:
    """One start after another, compiled for this processor, with nothing allocated inside the loops."""
    types = weights.shape[0]
    ends = np.log(starts)
    slopes = np.empty((STAGES, types))
    trial, shares, slope, terms = np.empty(types), np.empty(types), np.empty(types), np.empty(weights.shape[1])
    for start in range(len(starts)):
        logs = ends[start]
        left, step = time, 0.2
        while left > 0:
            step = min(step, left)
            for i in range(types):
                trial[i] = logs[i]
            for stage in range(STAGES):
                field(weights, members, trial, shares, terms, slope)
                for i in range(types):
                    slopes[stage, i] = slope[i]
                    trial[i] = logs[i]
                for earlier in range(stage + 1):
                    factor = step * TABLEAU[stage, earlier]
                    if factor != 0:
                        for i in range(types):
                            trial[i] += factor * slopes[earlier, i]
            fifth, third = 0.0, 0.0
            for i in range(types):
                high, low = 0.0, 0.0
                for stage in range(STAGES):
                    high += ERRORS[0, stage] * slopes[stage, i]
                    low += ERRORS[1, stage] * slopes[stage, i]
                weight = 1 / (1 + abs(max(logs[i], trial[i]))) ** 2
                fifth += weight * high * high
                third += weight * low * low
            error = step * fifth / (tolerance * np.sqrt(fifth + 0.01 * third + 1e-300))
            if error <= 1:
                left -= step
                for i in range(types):
                    logs[i] = trial[i]
            step *= min(10.0, max(0.2, 0.7 * (error + 1e-300) ** -0.125))
    return ends


def with_numba(weights: Floats, members: Indices, starts: Floats, time: float, tolerance: float) -> Floats:
    return shares_of(numba_logs(weights, members, starts, time, tolerance).T).T
