import { buildSync } from "esbuild";
import { afterEach, describe, expect, test, vi } from "vitest";
import { kernelBackend, nativeBackends, wasmBackend } from "../../../src/dynamics/kernel/backend.js";
import { followInKernel } from "../../../src/dynamics/kernel/kernel.js";
import { logsOf, sharesOf } from "../../../src/dynamics/replicator/field.js";
import { followPlain } from "../../../src/dynamics/replicator/plain.js";
import { systemOf } from "../../../src/dynamics/replicator/system.js";
import { dirichlet, stream } from "../../../src/math/random.js";
import { packagePath } from "../../../src/support/package.js";
import { tableFromMatrix } from "../../../src/table/table.js";
import { expectShares, randomTable } from "../helpers.js";
import reference from "../replicator/fixtures/reference.json";

const PLAN = { tolerance: 1e-11, legs: 3, maxSteps: 10_000, everyStep: false };

afterEach(() => vi.unstubAllEnvs());

function pathsOf(orbits, plan, backend = undefined) {
  const paths = [];
  followInKernel(orbits, plan, (path) => paths.push({ ...path, rows: path.rows.slice() }), backend);
  return paths;
}

function orbitOf(system, seed) {
  const shares = dirichlet(stream("start", seed), new Array(system.shape.types).fill(1));
  return { system, logs: logsOf(system.shape, shares), time: 1 + (seed % 5) };
}

const twoByThree = (seed) => ({
  rows: 2,
  columns: 3,
  rowPayoffs: randomTable(3, 2, seed).payoffs.slice(0, 6),
  columnPayoffs: randomTable(3, 2, -1 - seed).payoffs.slice(0, 6),
});

const SHAPES = [
  ["one type", (seed) => randomTable(1, 2, seed)],
  ["one player", (seed) => randomTable(3, 1, seed)],
  ["two types", (seed) => randomTable(2, 2, seed)],
  ["nine types", (seed) => randomTable(9, 2, seed)],
  ["thirteen types", (seed) => randomTable(13, 2, seed)],
  ["a table too large for lanes of its own", (seed) => randomTable(130, 2, seed)],
  ["groups of three", (seed) => randomTable(7, 3, seed)],
  ["groups of four", (seed) => randomTable(5, 4, seed)],
  ["eleven types in groups of four", (seed) => randomTable(11, 4, seed)],
  ["groups of seven", (seed) => randomTable(4, 7, seed)],
  ["groups of eleven", (seed) => randomTable(3, 11, seed)],
  ["two populations", twoByThree],
];

test.each(SHAPES)("the kernel agrees with the plain version: %s", (_, tableOf) => {
  for (const mutation of [0, 0.05]) {
    const orbits = [0, 1, 2].map((seed) => orbitOf(systemOf(tableOf(seed), { mutation }), seed));
    pathsOf(orbits, PLAN).forEach(({ rows }, index) => {
      const { shape } = orbits[index].system;
      expect(rows).toHaveLength(3 * shape.types);
      expectShares(rows, followPlain(orbits[index], PLAN).rows, 1e-10);
    });
  }
});

test.each(SHAPES)("an orbit has the same bits in any lane and any company: %s", (_, tableOf) => {
  const systems = [0, 1, 2].map((seed) => systemOf(tableOf(seed)));
  const orbits = Array.from({ length: 19 }, (_, seed) => orbitOf(systems[seed % 3], seed));
  const plan = { ...PLAN, tolerance: 1e-6 };
  const alone = orbits.map((orbit) => pathsOf([orbit], plan)[0]);
  expect(pathsOf(orbits, plan)).toEqual(alone);
  expect(pathsOf(orbits.toReversed(), plan).toReversed()).toEqual(alone);
});

/** Long enough for types to vanish, each in its own lane at its own time, and for some of them to come back. */
function longOrbits(tableOf, tables, mutation = 0) {
  const systems = Array.from({ length: tables }, (_, seed) => systemOf(tableOf(seed), { mutation }));
  return Array.from({ length: 11 }, (_, seed) => {
    const { system, logs } = orbitOf(systems[seed % tables], seed);
    const rare = logs.map((log, type) => (mutation === 0 && type % 4 === 2 + (seed % 2) ? -110 - seed : log));
    return { system, logs: logsOf(system.shape, sharesOf(system.shape, rare)), time: 300 };
  });
}

test.each([
  [12, 2, 4],
  [8, 3, 4],
  [7, 4, 4],
  [7, 6, 4],
])(
  "types too rare to be felt are skipped with no trace, and come back on time: %i in groups of %i",
  (types, size, tables) => {
    const orbits = longOrbits((seed) => randomTable(types, size, seed), tables);
    const plan = { ...PLAN, legs: 1 };
    const paths = pathsOf(orbits, plan);
    expect(paths).toEqual(orbits.map((orbit) => pathsOf([orbit], plan)[0]));
    expect(paths.some(({ logs }, at) => logs.some((log, type) => log > -5 && orbits[at].logs[type] < -104))).toBe(true);
    paths.forEach(({ logs }, at) => {
      const plain = followPlain(orbits[at], plan).logs;
      for (const [type, log] of logs.entries()) expect(log).toBeCloseTo(plain[type], 4);
    });
  },
);

const natives = nativeBackends();
const BACKENDS = [wasmBackend(), ...natives].map((backend) => [backend.name, backend]);

describe.each(BACKENDS)("in %s", (_, backend) => {
  const follow = (matrix, start, time, plan = {}, mutation = 0) => {
    const system = systemOf(tableFromMatrix(matrix), { mutation });
    const orbit = { system, logs: logsOf(system.shape, start), time };
    return { orbit, ...pathsOf([orbit], { ...PLAN, tolerance: 1e-8, legs: 1, ...plan }, backend)[0] };
  };
  test.each([
    [12, 2, 10_000],
    [40, 2, 30],
    [6, 4, 24],
  ])(
    "many starts of %i types in groups of %i are sorted on the way with no trace, up to step %i",
    (types, size, maxSteps) => {
      const system = systemOf(randomTable(types, size, 3));
      const orbits = Array.from({ length: 90 }, (_, seed) => ({ ...orbitOf(system, seed), time: 10 * seed }));
      const plan = { ...PLAN, tolerance: 1e-8, legs: 1, maxSteps };
      const follow = vi.fn(backend.follow);
      const paths = pathsOf(orbits, plan, { ...backend, follow });
      expect(follow.mock.calls.length).toBeGreaterThan(1);
      expect(paths).toEqual(orbits.map((orbit) => pathsOf([orbit], plan, backend)[0]));
    },
  );

  const constant = (...fitness) => fitness.map((each) => fitness.map(() => each));

  test.each([1e-3, 1e-17, 1e-30, 1e-250])("an invader at %d follows the logistic curve between steps", (share) => {
    const leg = (10 - Math.log(share)) / 200;
    const { rows } = follow(constant(0, 1), [1, share], leg, { legs: 200 });
    const logistic = Array.from({ length: 200 }, (_, row) => 1 / (1 + Math.exp(-(row + 1) * leg) / share));
    expect(rows).toHaveLength(400);
    for (const [row, expected] of logistic.entries()) expect(rows[2 * row + 1] / expected).toBeCloseTo(1, 6);
  });

  test.each([1e-9, 1e-50, 1e-80, 1e-100])("a falling share stops where a mutation of %d holds it", (mutation) => {
    // It loses 1.1 of itself, and gains half the rate.
    for (const time of [250, 400, 1_000]) {
      const { logs } = follow(constant(0, 1.1), [1, 1], time, {}, mutation);
      expect(logs[0]).toBeCloseTo(Math.log(mutation / 2 / 1.1), 5);
    }
  });

  test("an invader arrives on time wherever the steps happen to fall", () => {
    // With u the logarithm of the shares' ratio, u + exp(u) grows at rate 1.
    const matrix = [
      [0, 0],
      [1, 0],
    ];
    for (let log = -12; log > -120; log -= 0.7) {
      expectShares(follow(matrix, [1, Math.exp(log)], 1 - log - Math.exp(log)).rows, [0.5, 0.5], 2e-8);
    }
  });

  test.each([0.51, 0.52, 0.54])(
    "a rare type that comes and goes within a step of a slow drift leaves its mark: %d",
    (first) => {
      // The second type slowly replaces the first. The third gains while the first is the larger, and helps the second.
      const lead = 100 / (-1e4 * Math.log(4 * first * (1 - first)));
      const matrix = [
        [0, 0, 0],
        [1e-4, 1e-4, 0.01],
        [lead, -lead, -lead],
      ];
      const { orbit, rows } = follow(matrix, [first, 1 - first, Math.exp(-105)], 5_000);
      const inShortSteps = followPlain({ ...orbit, time: 5 }, { ...PLAN, legs: 1_000 }).rows;
      const unaided = 1 / (1 + (first / (1 - first)) * Math.exp(-0.5));
      expect(inShortSteps.at(-2) - unaided).toBeGreaterThan(1e-4);
      expectShares(rows, inShortSteps.slice(-3), 1e-7);
    },
  );

  test("rounding in very long steps does not carry a neutral mix off", () => {
    for (let share = 0.05; share < 1; share += 0.05) {
      const start = [0.7 * share, 0.3 * share, 1 - share, 0];
      const { orbit, logs } = follow(constant(0.1, 0.1, 0.1, 7), start, 1e24, { maxSteps: 200 });
      expectShares(sharesOf(orbit.system.shape, logs), start, 1e-9);
      expect(Math.abs(logs[0] - Math.log(start[0]))).toBeLessThan(3);
    }
  });
});

const SMALL = SHAPES.filter(([name]) => !name.includes("too large"));

test.skipIf(natives.length === 0).each(SMALL)("native and WebAssembly give the same bits: %s", (_, tableOf) => {
  const wasm = wasmBackend();
  const plans = [
    { tolerance: 1e-8, legs: 2, maxSteps: 60, everyStep: false },
    { tolerance: 1e-3, legs: 1, maxSteps: 40, everyStep: true },
  ];
  const mutating = [0.05, 1e-30].map((mutation) => longOrbits(tableOf, 2, mutation));
  for (const orbits of [longOrbits(tableOf, 1), longOrbits(tableOf, 3), ...mutating]) {
    for (const plan of plans) {
      const expected = pathsOf(orbits, plan, wasm);
      for (const native of natives) expect(pathsOf(orbits, plan, native), native.name).toEqual(expected);
    }
  }
});

test("DEME_KERNEL chooses the kernel, and left out it is the widest", () => {
  const chosen = (value) => {
    vi.stubEnv("DEME_KERNEL", value);
    return kernelBackend().name;
  };
  expect(chosen("wasm")).toBe("WebAssembly");
  expect(chosen("")).toBe(natives[0]?.name ?? "WebAssembly");
  if (natives.length > 0) expect(chosen("native")).toMatch(/^AVX/);
  expect(() => chosen("fast")).toThrow('DEME_KERNEL must be wasm or native, not "fast".');
});

test("the plain version bundles for a browser, and is right there", () => {
  const [bundle] = buildSync({
    entryPoints: [packagePath("src/dynamics/replicator/plain.ts")],
    bundle: true,
    platform: "browser",
    globalName: "plain",
    write: false,
  }).outputFiles;
  const { plainTrajectory } = new Function(`${bundle.text}; return plain;`)();
  for (const { A, x0, t, expected } of reference.twoPlayer) {
    expectShares(plainTrajectory(tableFromMatrix(A), x0, t, 10).shares.slice(-x0.length), expected);
  }
});
