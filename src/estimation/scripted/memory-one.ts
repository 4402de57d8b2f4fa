// Two players who remember one round: a Markov chain on cc, cd, dc and dd, solved in a few dozen operations.
import type { Game } from "../../games/game.js";
import type { RoundWeighting } from "../../play/horizon.js";
import { wholeRound } from "../../play/round.js";
import { LIMITS, requireWithin } from "../../support/limits.js";

/** What a player gets after (own, other) = cc, cd, dc, dd, as a mean over the two seats. */
export type Rewards = readonly number[];

export function pairRewards(game: Game, actions: readonly string[]): { payoffs: Rewards; cooperation: Rewards } {
  const rounds = actions.flatMap((own) => actions.map((other) => wholeRound(game, [[own, other]], 0)));
  const overSeats = (bySeat: readonly (readonly (number | null)[] | undefined)[]): Rewards =>
    [0, 2, 1, 3].map((mirror, i) => ((bySeat[i]?.[0] ?? Number.NaN) + (bySeat[mirror]?.[1] ?? Number.NaN)) / 2);
  return {
    payoffs: overSeats(rounds.map((round) => round.payoffs)),
    cooperation: overSeats(rounds.map((round) => round.measures.cooperation)),
  };
}

/** Scratch space, so that a table allocates nothing: five chances for each type, and four visits for each opponent. */
const chances = new Float64Array(5 * LIMITS.types);
const visits = new Float64Array(4 * LIMITS.types);

/** Writes each pair of `types`' mean rewards into each square `matrix`, which has a row for every five chances in `meant`. */
export function fillPairs(
  targets: readonly { matrix: Float64Array; rewards: Rewards }[],
  meant: Float64Array,
  types: readonly number[],
  noise: number,
  weighting: RoundWeighting,
): void {
  const count = types.length;
  const size = (meant.length / 5) | 0;
  requireWithin(count, LIMITS.types, "types with one round of memory");
  for (let a = 0; a < count; a++) {
    for (let state = 0; state < 5; state++)
      chances[5 * a + state] = noise + (1 - 2 * noise) * meant[5 * types[a] + state];
  }
  for (let a = 0; a < count; a++) {
    if (typeof weighting === "number") visitForEver(a, count, weighting);
    else visitWeighted(a, count, weighting);
    const i = types[a];
    for (let target = 0; target < targets.length; target++) {
      const { matrix, rewards } = targets[target];
      const cc = rewards[0];
      const cd = rewards[1];
      const dc = rewards[2];
      const dd = rewards[3];
      for (let b = a; b < count; b++) {
        const v0 = visits[4 * b];
        const v1 = visits[4 * b + 1];
        const v2 = visits[4 * b + 2];
        const v3 = visits[4 * b + 3];
        matrix[types[b] * size + i] = v0 * cc + v2 * cd + v1 * dc + v3 * dd;
        matrix[i * size + types[b]] = v0 * cc + v1 * cd + v2 * dc + v3 * dd;
      }
    }
  }
}

/** Dividing last makes a pair that never leaves one outcome earn exactly its payoff. */
function keepVisits(b: number, v0: number, v1: number, v2: number, v3: number): void {
  const total = v0 + v1 + v2 + v3;
  visits[4 * b] = v0 / total;
  visits[4 * b + 1] = v1 / total;
  visits[4 * b + 2] = v2 / total;
  visits[4 * b + 3] = v3 / total;
}

// Both of these fill the visits of type `a` with each type from itself on. The other player's cd is this one's dc.

/**
 * Solves v (I - d P) = first round by eliminating dd, dc and cd in turn. As in Grassmann, Taksar and Heyman's method,
 * each pivot is a sum of chances of leaving, never a difference, so a continuation next to 1 loses no digits.
 */
function visitForEver(a: number, count: number, d: number): void {
  const first = chances[5 * a];
  const p0 = chances[5 * a + 1] * d;
  const p1 = chances[5 * a + 2] * d;
  const p2 = chances[5 * a + 3] * d;
  const p3 = chances[5 * a + 4] * d;
  for (let b = a; b < count; b++) {
    const otherFirst = chances[5 * b];
    const q0 = chances[5 * b + 1];
    const q1 = chances[5 * b + 3];
    const q2 = chances[5 * b + 2];
    const q3 = chances[5 * b + 4];
    // mXY is the chance of going from outcome X to outcome Y, eX that of ending after X, and fX that of starting with X.
    const e3 = 1 - d;
    const m30 = p3 * q3;
    const m31 = p3 * (1 - q3);
    const m32 = (d - p3) * q3;
    const stay3 = 1 / (e3 + m30 + m31 + m32);
    const m03 = (d - p0) * (1 - q0) * stay3;
    const m13 = (d - p1) * (1 - q1) * stay3;
    const m23 = (d - p2) * (1 - q2) * stay3;
    const f3 = (1 - first) * (1 - otherFirst) * stay3;

    const e2 = e3 + m23 * e3;
    const m20 = p2 * q2 + m23 * m30;
    const m21 = p2 * (1 - q2) + m23 * m31;
    const stay2 = 1 / (e2 + m20 + m21);
    const m02 = ((d - p0) * q0 + m03 * m32) * stay2;
    const m12 = ((d - p1) * q1 + m13 * m32) * stay2;
    const f2 = ((1 - first) * otherFirst + f3 * m32) * stay2;

    const e1 = e3 + m13 * e3 + m12 * e2;
    const m10 = p1 * q1 + m13 * m30 + m12 * m20;
    const stay1 = 1 / (e1 + m10);
    const m01 = (p0 * (1 - q0) + m03 * m31 + m02 * m21) * stay1;
    const f1 = (first * (1 - otherFirst) + f3 * m31 + f2 * m21) * stay1;

    const v0 = (first * otherFirst + f3 * m30 + f2 * m20 + f1 * m10) / (e3 + m03 * e3 + m02 * e2 + m01 * e1);
    const v1 = f1 + v0 * m01;
    const v2 = f2 + v0 * m02 + v1 * m12;
    keepVisits(b, v0, v1, v2, f3 + v0 * m03 + v1 * m13 + v2 * m23);
  }
}

function visitWeighted(a: number, count: number, weights: Float64Array): void {
  const own = 5 * a;
  for (let b = a; b < count; b++) {
    const other = 5 * b;
    let cc = chances[own] * chances[other];
    let cd = chances[own] * (1 - chances[other]);
    let dc = (1 - chances[own]) * chances[other];
    let dd = (1 - chances[own]) * (1 - chances[other]);
    let v0 = 0;
    let v1 = 0;
    let v2 = 0;
    let v3 = 0;
    for (let round = 0; round < weights.length; round++) {
      const weight = weights[round];
      v0 += weight * cc;
      v1 += weight * cd;
      v2 += weight * dc;
      v3 += weight * dd;
      // The chance of each outcome followed by this player's cooperation, then by its defection.
      const c0 = cc * chances[own + 1];
      const c1 = cd * chances[own + 2];
      const c2 = dc * chances[own + 3];
      const c3 = dd * chances[own + 4];
      const d0 = cc - c0;
      const d1 = cd - c1;
      const d2 = dc - c2;
      const d3 = dd - c3;
      cc = c0 * chances[other + 1] + c1 * chances[other + 3] + c2 * chances[other + 2] + c3 * chances[other + 4];
      dc = d0 * chances[other + 1] + d1 * chances[other + 3] + d2 * chances[other + 2] + d3 * chances[other + 4];
      cd = c0 + c1 + c2 + c3 - cc;
      dd = d0 + d1 + d2 + d3 - dc;
    }
    keepVisits(b, v0, v1, v2, v3);
  }
}
