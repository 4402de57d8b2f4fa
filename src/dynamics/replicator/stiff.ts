// For stiff orbits, where explicit steps must stay tiny long after the shares have calmed down: the linearly implicit
// Euler method with extrapolation (Deuflhard). A step costs several LU decompositions, but can be of any length.
import { LuDecomposition, Matrix } from "ml-matrix";
import { zeros } from "../../support/arrays.js";
import { fieldOf, sharesOf, type VectorField } from "./field.js";
import { errorScale, firstStep, type Path } from "./plain.js";
import type { Orbit } from "./system.js";

/** The step is taken in 1, 2, ... this many pieces, and the results are extrapolated to this order. */
const ORDER = 6;
const NUDGE = 1e-7;
/** Extrapolation magnifies rounding, so a tighter tolerance could never be met. */
const TIGHTEST = 1e-12;

/** By central differences. */
export function jacobianOf(field: VectorField, logs: readonly number[]): Matrix {
  const jacobian = new Matrix(logs.length, logs.length);
  const [above, below] = [zeros(logs.length), zeros(logs.length)];
  logs.forEach((log, j) => {
    field(logs.with(j, log + NUDGE), above);
    field(logs.with(j, log - NUDGE), below);
    for (let i = 0; i < logs.length; i++) jacobian.set(i, j, (above[i] - below[i]) / (2 * NUDGE));
  });
  return jacobian;
}

/** The change in the log-shares over `pieces` steps that each solve (I - hJ) change = h field. */
function eulerChange(field: VectorField, jacobian: Matrix, logs: number[], step: number, pieces: number): number[] {
  const solver = new LuDecomposition(Matrix.eye(logs.length).sub(Matrix.mul(jacobian, step / pieces)));
  if (solver.isSingular()) return logs.map(() => Number.NaN);
  const change = zeros(logs.length);
  const slope = zeros(logs.length);
  for (let piece = 0; piece < pieces; piece++) {
    const reached = logs.map((log, i) => log + change[i]);
    field(reached, slope);
    const solved = solver.solve(Matrix.columnVector(slope));
    for (let i = 0; i < logs.length; i++) change[i] += (step / pieces) * solved.get(i, 0);
  }
  return change;
}

/** Follows an orbit for its `time`, or as far as `maxSteps` tries take it. `rows` holds the end if it got there. */
export function followStiff(orbit: Orbit, tolerance: number, maxSteps: number): Path {
  const field = fieldOf(orbit.system);
  let logs = [...orbit.logs];
  let elapsed = 0;
  let wanted = firstStep(orbit);
  for (let tries = 0; tries < maxSteps; tries++) {
    const ends = wanted >= orbit.time - elapsed;
    const step = ends ? orbit.time - elapsed : wanted;
    const jacobian = jacobianOf(field, logs);
    // Neville's scheme, in place: afterwards changes[k] is of order ORDER - k.
    const changes: number[][] = [];
    for (let pieces = 1; pieces <= ORDER; pieces++) {
      changes.push(eulerChange(field, jacobian, logs, step, pieces));
      for (let k = pieces - 2; k >= 0; k--) {
        changes[k] = changes[k + 1].map((finer, i) => finer + (finer - changes[k][i]) / (pieces / (k + 1) - 1));
      }
    }
    const trial = logs.map((log, i) => log + changes[0][i]);
    const allowed = (i: number): number => errorScale(Math.max(logs[i], trial[i]), Math.max(tolerance, TIGHTEST));
    const error = Math.hypot(...changes[0].map((best, i) => (best - changes[1][i]) / allowed(i)));
    wanted = step * Math.min(10, Math.max(0.1, 0.8 * error ** (-1 / ORDER) || 0));
    if (!(error <= 1)) continue;
    if (ends) return { rows: Float64Array.from(sharesOf(orbit.system.shape, trial)), logs: trial, elapsed: 0 };
    logs = trial;
    elapsed += step;
  }
  return { rows: new Float64Array(), logs, elapsed };
}
