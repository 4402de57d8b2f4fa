// The rest points of games of three or more players, where fitness is a polynomial in the shares. Between two types
// every root is found. Among more, the search is numerical: damped Newton steps from a lattice of starts.

import { Matrix, SingularValueDecomposition, solve } from "ml-matrix";
import { interiorRoots } from "../../math/bernstein.js";
import { indices, subsets } from "../../math/subsets.js";
import { sum } from "../../math/sums.js";
import { compositionCount, compositions } from "../../table/compositions.js";
import { allEarnAlike, faceColumns, gapsIn, restrict } from "../../table/face.js";
import type { PayoffTable } from "../../table/table.js";
import { distinct, type Search } from "./corners.js";
import { embed, type Landscape, landscapeOf } from "./landscape.js";

const STARTS_A_FACE = 60;
const NEWTON_STEPS = 60;

/** Where the two types earn the same. If they always do, where a third type starts or ceases to invade them. */
function edgePoints(table: PayoffTable, edge: number[], tie: number): number[][] {
  const columns = faceColumns(table, edge);
  const rivals = allEarnAlike(table, edge, tie) ? indices(table.types) : [edge[1]];
  const roots = rivals.flatMap((rival) => interiorRoots(gapsIn(table, rival, edge[0], columns), tie));
  return distinct(
    roots.map((share) => [1 - share, share]),
    1e-9,
  );
}

/** Whether some type of the face earns more than another wherever all are present, which rules out a rest point. */
function hasDominance(table: PayoffTable, face: number[], tie: number): boolean {
  const columns = faceColumns(table, face);
  return [...subsets(face, 2)].some(([type, other]) => {
    const gaps = gapsIn(table, type, other, columns);
    return gaps.some((gap) => gap > tie) !== gaps.some((gap) => gap < -tie);
  });
}

function latticeStarts(types: number): number[][] {
  let size = 1;
  while (compositionCount(types, size + 1) <= STARTS_A_FACE) size++;
  const inset = 0.25;
  const lattice = Array.from(compositions(types, size), (counts) =>
    counts.map((count) => (count + inset) / (size + inset * types)),
  );
  return [new Array<number>(types).fill(1 / types), ...lattice];
}

/** The Jacobian of the gaps to the first type, in the shares of the others. */
function gapJacobian(face: Landscape, shares: number[]): number[][] {
  const [first, ...rows] = face.slopes(shares, face.populations[0]);
  return rows.map((row) => row.slice(1).map((slope, i) => slope - row[0] - (first[i + 1] - first[0])));
}

/** Levenberg and Marquardt's damping lets the steps converge on a continuum too. */
function descend(face: Landscape, start: number[]): number[] | undefined {
  let shares = start;
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const [first, ...fitness] = face.fitness(shares);
    const gaps = fitness.map((value) => first - value);
    const error = Math.hypot(...gaps);
    if (error <= face.tie / 1000) return shares;
    const damping = gaps.map((_, row) => gaps.map((_, column) => (row === column ? 0.1 * error + 1e-10 : 0)));
    const system = new Matrix([...gapJacobian(face, shares), ...damping]);
    const moves = solve(system, Matrix.columnVector([...gaps, ...gaps.map(() => 0)])).getColumn(0);
    const move = [-sum(moves), ...moves];
    const reach = Math.min(1, ...shares.map((share, i) => (move[i] < 0 ? (-0.9 * share) / move[i] : 1)));
    shares = shares.map((share, i) => share + reach * move[i]);
    if (Math.min(...shares) < 1e-7) return undefined;
  }
  return undefined;
}

/** The regular roots inside a face, and of the singular ones the most central. */
function facePoints(table: PayoffTable): { regular: number[][]; singular?: number[] } {
  const face = landscapeOf(table);
  const roots = latticeStarts(table.types).map((start) => descend(face, start));
  const regular: number[][] = [];
  let singular: number[] | undefined;
  for (const root of distinct(
    roots.filter((root) => root !== undefined),
    1e-6,
  )) {
    const { diagonal } = new SingularValueDecomposition(gapJacobian(face, root));
    if (Math.min(...diagonal) > 1e-6) regular.push(root);
    // Steps towards a flat root on the face's border stall just inside it.
    else if (Math.min(...root) > Math.min(...(singular ?? [1e-3]))) singular = root;
  }
  return { regular, singular };
}

export function groupRestPoints(table: PayoffTable, tie: number, maxSupport: number): Search {
  const types = indices(table.types);
  const points = types.map((type) => embed(table.types, [type], [1]));
  const singular = new Set<number[]>();
  let numerical = false;
  for (let size = 2; size <= maxSupport; size++) {
    for (const face of subsets(types, size)) {
      if (size === 2) points.push(...edgePoints(table, face, tie).map((shares) => embed(table.types, face, shares)));
      if (size === 2 || hasDominance(table, face, tie)) continue;
      if (allEarnAlike(table, face, tie)) {
        // The face's own corners describe it, but a type from outside may invade only a part of it.
        numerical ||= size < table.types;
        continue;
      }
      numerical = true;
      const found = facePoints(restrict(table, face));
      points.push(...found.regular.map((shares) => embed(table.types, face, shares)));
      if (found.singular) singular.add(embed(table.types, face, found.singular));
    }
  }
  const notes = [
    numerical && "States with three or more types were sought numerically, so some may be missing.",
    singular.size > 0 && "Where such states seem to form a continuum, one of them stands for it.",
  ];
  return { points: [...points, ...singular], singular, notes: notes.filter((note) => note !== false) };
}
