import { expect, test } from "vitest";
import { pack, unpack } from "../../src/snapshot/chunk.js";
import { pooledCopy, pooledDoubles } from "../../src/support/arrays.js";

test("pooled lists start as zeros, never overlap, and are stored without their neighbours", () => {
  const lengths = Array.from({ length: 300 }, (_, i) => (i * 37) % 1_100);
  const lists = lengths.map((length, i) => {
    const list = pooledDoubles(length);
    expect(list.some((value) => value !== 0)).toBe(false);
    return list.fill(i);
  });
  expect(lists.map((list, i) => list.filter((value) => value === i).length)).toEqual(lengths);
  const [, middle] = [pooledCopy([1]), pooledCopy([2, 3]), pooledCopy([4])];
  expect(pack(middle).length).toBeLessThan(30);
  expect(unpack(pack(middle))).toEqual(Float64Array.of(2, 3));
});
