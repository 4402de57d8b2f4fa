import { expect, test } from "vitest";
import { pathMeans } from "../../src/dynamics/path-means.js";
import { compositions } from "../../src/table/compositions.js";

/** A table in which a player earns `pay` of its own type and of its co-players' counts. */
function tableOf(types, groupSize, pay) {
  const columns = [...compositions(types, groupSize - 1)];
  return Float64Array.from([...new Array(types).keys()].flatMap((type) => columns.map((counts) => pay(type, counts))));
}

test.each([
  [2, [0.2, 0.5, 0.3]],
  [2, [0.4, 0, 0.6]],
  [3, [0.25, 0.75]],
  [5, [0.1, 0, 0.2, 0.7]],
  [11, [0.3, 0.1, 0.2, 0.15, 0.25, 0]],
  [600, [0.35, 0.65]],
  [4, [1]],
])("means in groups of %i are the multinomial's moments, at shares %j", (groupSize, shares) => {
  const types = shares.length;
  const tables = [
    tableOf(types, groupSize, (type) => type),
    tableOf(types, groupSize, (type, counts) => counts[type]),
    tableOf(types, groupSize, (_, [first]) => first * (first - 1)),
  ];
  const others = groupSize - 1;
  const expected = [
    shares.reduce((sum, share, type) => sum + share * type, 0),
    others * shares.reduce((sum, share) => sum + share ** 2, 0),
    others * (others - 1) * shares[0] ** 2,
  ];
  // Six rows, so that they do not fill the last set of four. The first and the fifth are all of the last type.
  const unscaled = shares.map((share) => 0.9 * share);
  const vertex = shares.map((_, type) => +(type === types - 1));
  const atVertex = [types - 1, others, types === 1 ? others * (others - 1) : 0];
  const rows = Float64Array.from([vertex, unscaled, unscaled, shares, vertex, unscaled].flat());
  expect(pathMeans({ types, groupSize, payoffs: tables[0] }, tables, rows)).toEqual(
    [atVertex, expected, expected, expected, atVertex, expected].flat().map((mean) => expect.closeTo(mean, 7)),
  );
});
