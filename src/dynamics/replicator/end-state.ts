// Classifies the last state of an orbit: takeover, coexistence, a neutral set, or unsettled.

import { zeros } from "../../support/arrays.js";
import { tieWithin } from "../../table/table.js";
import { ACCURACY, type EndState, largest, TAKEOVER } from "../evolution.js";
import { ratesAt, sharesOf, termsOf } from "./field.js";
import { neutralTypes } from "./neutral.js";
import { ABSENT, mutates, type Shape, type System } from "./system.js";

/** At rest, a type's gains and losses against the largest type cancel to this part of their sum... */
const BALANCED = 1e-3;
/** ...and it would change by less than this part over the run's time again, unless that is lost in the integration. */
const DRIFT = 0.05;
const NOISE = 1e-8;

/** Below this share a type is not named among those that remain. All such types together hold under 1%. */
export function rareShare(shape: Shape): number {
  return (1 - TAKEOVER) / Math.max(10, shape.types);
}

/** Gaps in fitness below this are rounding in the table. */
function tieOf(system: System): number {
  return tieWithin(system.spread, system.magnitude) + (system.discrete ? 1e-14 : 0);
}

/** How fast mutation alone moves a share. */
function mutationFlux({ mutation, mutationMatrix, magnitude, discrete }: System): number {
  if (!mutationMatrix) return mutation;
  return Math.max(...mutationMatrix.map((row, i) => 1 - row[i])) * (discrete ? 1 : magnitude);
}

/** No type's gross gains and losses exceed the table's spread, so a gain above this is told from rest without their sum. */
function clearGain(system: System): number {
  return tieOf(system) + 2 * BALANCED * (mutationFlux(system) + system.spread);
}

/** How fast each type gains on the largest of its population, and exactly 0 for one that keeps level or is absent. */
function gainsOf(
  system: System,
  logs: readonly number[],
  shares: readonly number[],
  tops: readonly number[],
  time: number,
): number[] {
  const { shape, weights } = system;
  const rates = ratesAt(system, logs, shares);
  const tie = tieOf(system);
  const flux = mutationFlux(system);
  const clear = clearGain(system);
  const gains = zeros(shape.types);
  let terms: readonly number[] | undefined;
  for (let population = 0; population < tops.length; population++) {
    const { from, to, offset, columns, firstTerm } = shape.populations[population];
    const top = tops[population];
    const topRow = offset + (top - from) * columns;
    for (let i = from; i < to; i++) {
      const gain = rates[i] - rates[top];
      if (logs[i] === ABSENT || !(Math.abs(gain) > tie)) continue;
      if (Math.abs(gain) <= clear) {
        terms ??= termsOf(shape, shares);
        const row = offset + (i - from) * columns;
        let gross = flux;
        for (let k = 0; k < columns; k++)
          gross += Math.abs(weights[row + k] - weights[topRow + k]) * terms[firstTerm + k];
        if (Math.abs(gain) <= tie + Math.min(BALANCED * gross, Math.max(NOISE * gross, DRIFT / time))) continue;
      }
      gains[i] = gain;
    }
  }
  return gains;
}

/** Whether a type that is gaining would still gain once the largest types stood alone, however rare it is now. */
function isInvaded(system: System, gains: readonly number[], tops: readonly number[]): boolean {
  if (mutates(system)) return gains.some((gain) => gain > 0);
  return system.shape.populations.some(({ from, to, offset, columns, firstTerm }, population) => {
    if (!gains.some((gain, i) => gain > 0 && i >= from && i < to)) return false;
    const vertex = gains.map((_, i) => (tops.includes(i) ? 1 : 0));
    const column = termsOf(system.shape, vertex).indexOf(1, firstTerm) - firstTerm;
    const payoff = (type: number): number => system.weights[offset + (type - from) * columns + column];
    const resident = payoff(tops[population]) + tieOf(system);
    return gains.some((gain, i) => gain > 0 && i >= from && i < to && payoff(i) > resident);
  });
}

function hasTakenOver(system: System, shares: readonly number[], gains: readonly number[], tops: number[]): boolean {
  for (let population = 0; population < tops.length; population++) {
    if (!(shares[tops[population]] > TAKEOVER)) return false;
    const { from, to } = system.shape.populations[population];
    let loss = 0;
    for (let i = from; i < to; i++) loss += shares[i] * gains[i];
    if (!(loss <= 0)) return false;
  }
  return !isInvaded(system, gains, tops);
}

/**
 * Types on their way out still tilt the others' fitness, so a mix is judged without them. Gives its shares if it rests
 * then, and none of them would gain.
 */
function restingFace(
  system: System,
  logs: readonly number[],
  shares: readonly number[],
  gains: readonly number[],
  tops: readonly number[],
  time: number,
): number[] | undefined {
  const { shape } = system;
  const rare = rareShare(shape);
  let fadingShare = 0;
  let fastest = 0;
  let moves = false;
  for (let i = 0; i < gains.length; i++) {
    if (shares[i] < rare && gains[i] < 0) fadingShare += shares[i];
    else fastest = Math.max(fastest, Math.abs(gains[i]));
    moves ||= gains[i] !== 0;
  }
  // Most mixes that are still moving do so faster than any such tilt.
  if (time > 0 && fastest > clearGain(system) + 2 * shape.degree * system.spread * fadingShare) return undefined;
  const face = zeros(shape.types);
  const drops = !mutates(system);
  for (let i = 0; i < face.length; i++) {
    face[i] = drops && shares[i] < rare && gains[i] < 0 ? Math.min(logs[i], -600) : logs[i];
  }
  const faceShares = sharesOf(shape, face);
  if (!moves) return faceShares;
  const onFace = gainsOf(system, face, faceShares, tops, time);
  for (let i = 0; i < gains.length; i++) {
    if (gains[i] !== 0 && (shares[i] < rare && gains[i] < 0 ? onFace[i] > 0 : onFace[i] !== 0)) return undefined;
  }
  return faceShares;
}

/** The types that end largest. A neutral set counts as one type with its members' shares together, and then ties. */
function leadersOf(shape: Shape, shares: readonly number[], neutral: readonly number[]): number[] {
  if (neutral.length === 0 && shape.populations.length === 1) return largest(shares);
  return shape.populations.flatMap(({ from, to }) => {
    const together = neutral.reduce((sum, type) => (type >= from && type < to ? sum + shares[type] : sum), 0);
    const pooled = shares.map((share, type) => (neutral.includes(type) ? together : share));
    return largest(pooled, from, to);
  });
}

/** In each population, the first of the types with the largest share. */
function topsOf({ populations }: Shape, shares: readonly number[]): number[] {
  const top = firstLargest(shares, 0, populations[0].to);
  return populations.length === 1 ? [top] : [top, firstLargest(shares, populations[1].from, populations[1].to)];
}

function firstLargest(shares: readonly number[], from: number, to: number): number {
  let most = 0;
  for (let type = from; type < to; type++) if (shares[type] > most) most = shares[type];
  let first = from;
  while (first < to - 1 && !(shares[first] >= most - ACCURACY)) first++;
  return first;
}

/** Classifies a state reached after `time`. One that is still on the move is "unsettled" here, cycle or not. */
export function classifyEndState(system: System, logs: number[], shares: number[], time: number): EndState {
  const { shape } = system;
  const rare = rareShare(shape);
  const tops = topsOf(shape, shares);
  // At time 0 the shares are those of the start, before mutation has seeded the log-shares.
  const exact = time > 0 ? shares : sharesOf(shape, logs);
  const gains = gainsOf(system, logs, exact, tops, time);
  const members: number[] = [];
  for (let i = 0; i < shape.types; i++) if (shares[i] >= rare) members.push(i);
  const takenOver = hasTakenOver(system, shares, gains, tops);
  const face = members.length > tops.length ? restingFace(system, logs, shares, gains, tops, time) : undefined;
  if (face) {
    const neutral = neutralTypes(system, face, members, tops, tieOf(system));
    if (neutral.length > 0) return { outcome: "neutral", members, leaders: leadersOf(shape, shares, neutral) };
    if (!takenOver) return { outcome: "coexistence", members, leaders: leadersOf(shape, shares, []) };
  }
  if (takenOver) return { outcome: "takeover", members: tops, leaders: tops.slice() };
  return { outcome: "unsettled", members, leaders: leadersOf(shape, shares, []) };
}
