import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { inOrder, upTo } from "../../src/support/ordered.js";

async function mostAtOnce(pause) {
  let [underWay, most] = [0, 0];
  const work = async (item) => {
    most = Math.max(most, ++underWay);
    await pause(() => most);
    underWay--;
    return item;
  };
  const results = [];
  for await (const result of inOrder(upTo(8), 4, work, { asNeeded: true })) results.push(result);
  expect(results).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  return most;
}

test("as needed, work that never waits is done one item at a time", async () => {
  expect(await mostAtOnce(async () => await null)).toBe(1);
});

test("as needed, work that waits fills the width", async () => {
  const untilFull = async (most) => {
    for (let turn = 0; turn < 500 && most() < 4; turn++) await sleep(1);
  };
  expect(await mostAtOnce(untilFull)).toBe(4);
});
