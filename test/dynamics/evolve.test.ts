import { Packr } from "msgpackr";
import { expect, test } from "vitest";
import { advance, combineParts, evolveAll, partsOf, runPart } from "../../src/dynamics/evolve.js";
import { evolveSchema } from "../../src/dynamics/registry.js";
import { randomTable } from "./helpers.js";

const jobOf = (seed) => ({ payoffs: randomTable(4, 2, seed), seed: String(seed) });
const packr = new Packr({ moreTypes: true });
const stored = (value) => packr.unpack(packr.pack(structuredClone(value)));

test("the replicator is the default, and an unknown dynamic lists the known ones", () => {
  expect(evolveSchema.parse({})).toMatchObject({ dynamics: "replicator", time: 200, start: "uniform" });
  expect(evolveSchema.safeParse({ dynamics: "drift" }).error.issues[0].message).toMatch(/Choose from: replicator/);
});

test.each([{}, { mutation: 0.01 }, { discrete: true, time: 20 }, { start: { random: 3 } }])(
  "a result depends neither on its batch nor on samples (%o)",
  (keys) => {
    const spec = evolveSchema.parse(keys);
    const jobs = Array.from({ length: 40 }, (_, seed) => jobOf(seed));
    const alone = jobs.map((job) => evolveAll([job], spec)[0]);
    expect(evolveAll(jobs, spec)).toEqual(alone);
    const sampled = evolveAll(jobs, spec, { samples: 7 });
    expect(sampled.map(({ trajectory: _, ...result }) => result)).toEqual(alone);
    for (const { trajectory, shares } of sampled) expect(trajectory.shares.slice(-4)).toEqual(shares);
  },
);

test("random starts follow the options' seed and not the job's", () => {
  const spec = evolveSchema.parse({ start: { random: 5 }, time: 1 });
  const sharesOf = (job, seed) => evolveAll([{ ...jobOf(1), seed: job }], spec, { seed })[0].shares;
  expect(sharesOf("a", "x")).toEqual(sharesOf("b", "x"));
  expect(sharesOf("a", "x")).not.toEqual(sharesOf("a", "y"));
});

test.each([
  [{ start: { random: 1300 }, time: 20 }, 3],
  [{}, 1],
])("parts and slices give the bits of the whole (%o)", (keys, count) => {
  const [job, spec, options] = [jobOf(3), evolveSchema.parse(keys), { seed: "s", samples: 4 }];
  const [whole] = evolveAll([job], spec, options);
  expect(partsOf(spec, job.payoffs)).toBe(count);
  const backwards = Array.from({ length: count }, (_, back) => stored(runPart(job, spec, options, count - 1 - back)));
  expect(combineParts(job, spec, options, backwards.reverse())).toEqual(whole);

  let progress = advance(job, spec, options, undefined, 1);
  for (let slice = 1; slice < count; slice++) {
    expect(progress.done).toBeCloseTo(slice / count);
    progress = advance(job, spec, options, stored(progress.state), 1);
  }
  expect(progress.result).toEqual(whole);
});
