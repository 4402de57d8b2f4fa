import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { readYaml } from "../../src/input/yaml.js";
import { damaged, FUZZ, readsOrRefuses } from "../helpers/fuzz.js";

const read = (text) => readYaml(text, "f").value;
const SCENARIO = `name: trial
base: &base { provider: openai, model: gpt-4.1 }
models:
  warm: { <<: *base, model: o3 }
types:
  - { strategy: grim }
  - name: hawk
    always: defect
`;

test("reads anchors and merges, and aliases are copies", () => {
  expect(read(SCENARIO).models.warm).toEqual({ provider: "openai", model: "o3" });
  const { a, b } = read("a: &x [1]\nb: *x");
  expect(b).toEqual([1]);
  expect(b).not.toBe(a);
});

test("finds the line of a key, or of the nearest one around it", () => {
  const { lineOf } = readYaml(SCENARIO, "f");
  const keys = [["name"], ["types", 1, "always"], ["types", 0, "absent"], ["models", "warm", "provider"], ["absent"]];
  expect(keys.map(lineOf)).toEqual([1, 8, 6, 4, undefined]);
});

test("keeps the text of a numeral that would print differently", () => {
  expect(read("[4.10, 4.1, 007, 1e3, 0x10, 12345678901234567890, -3]")).toEqual([
    "4.10",
    4.1,
    "007",
    "1e3",
    "0x10",
    "12345678901234567890",
    -3,
  ]);
  expect(read("4.10: a\n4.1: b")).toEqual({ "4.10": "a", 4.1: "b" });
  expect(read("%YAML 1.1\n---\n[no, 1:30, 2025-02-03]")).toEqual(["no", "1:30", "2025-02-03"]);
});

test.each([
  ["p: 0,5", { p: "0,5" }],
  ["{ p: 0,5 }", { p: "0,5" }],
  ["{ S: -1,05, T: 2,5,P: 1 }", { S: "-1,05", T: "2,5", P: 1 }],
  ["{ steps: 1,000,000 }", { steps: "1,000,000" }],
  ['{"1":2,"3":4}', { 1: 2, 3: 4 }],
  [
    "[[3,0], [5,1]]",
    [
      [3, 0],
      [5, 1],
    ],
  ],
  ["[1,2,3, 4,5,6]", [1, 2, 3, 4, 5, 6]],
  ["[0,0.5, 1]", [0, 0.5, 1]],
  ["a:\n\u00A0\u00A0b:\u00A01", { a: { b: 1 } }],
  ['{\n\t"a": [\n\t\t1\n\t]\n}', { a: [1] }],
  ["---\na: 1\n---\n", { a: 1 }],
  ["```yaml\na: |\n  ```\n  // kept\n```\n", { a: "```\n// kept\n" }],
  ['// Saved on Monday\n{\n  // The address\n  "a": "http://b",\n}', { a: "http://b" }],
  ["# nothing\n", null],
])("reads %j", (text, value) => {
  expect(read(text)).toEqual(value);
});

const bomb = Array.from({ length: 30 }, (_, k) => `a${k + 1}: &a${k + 1} [*a${k}, *a${k}, *a${k}]`).join("\n");

test.each([
  ["decimal commas in a list", "a: 1\nb: [0,5, 0,7]", /^f:2: 0,5 in a list could be one number or two/],
  ["one decimal comma in a list", "[1, 2,5, 3]", /2,5 in a list/],
  ["a lone decimal comma before a zero", "[0,05]", /0,05 in a list/],
  ["decimal commas among semicolons", "[0,5; 0,7]", /0,5 in a list/],
  ["thousands in a list", "[1,000,2,000]", /1,000 in a list/],
  ["a repeated key", "a: 1\nb: 2\na: 3", /^f:3: the key "a" is given twice/],
  ["a repeated key in JSON", '{"a": 1,\n"a": 2}', /^f:2: the key "a" is given twice/],
  ["__proto__", "a:\n  __proto__: { polluted: true }", /^f:2: __proto__ cannot be a key/],
  ["a tab", "a:\n\tb: 1", /^f:2: .*indented with a tab/],
  ["two documents", "a: 1\n---\na: 2", /^f:2: a second document/],
  ["an unquoted glob", "file: *.csv", /^f:1: .*quotes around text that starts with \*/],
  ["an alias of itself", "a: &a [*a]", /alias of nothing/],
  ["an unknown tag", "a: !!js/function f", /^f:1: Unresolved tag/],
  ["a Windows path in double quotes", 'file: "C:\\data\\log.csv"', /single quotes/],
  ["an alias bomb", `a0: &a0 x\n${bomb}`, /aliases here expand/],
  ["a bomb of long text", `a0: &a0 ${"x".repeat(1e5)}\n${bomb}`, /aliases here expand/],
  ["deep brackets", "[".repeat(4e6), /nested more than 64/],
  ["deep lists", "- ".repeat(1e6), /nested more than 64/],
  ["deep JSON", '{"a":'.repeat(1e6), /nested more than 64/],
])("refuses %s", (_, text, message) => {
  expect(() => read(text)).toThrow(message);
});

test("long JSON is held to the same rules", () => {
  const long = (rest) => `{"pad": "${"x".repeat(6e5)}",\n${rest}}`;
  expect(read(long('"v": [4.10, 2]')).v).toEqual(["4.10", 2]);
  expect(() => read(long('"pad": 1'))).toThrow(/^f:2: the key "pad" is given twice/);
  expect(() => read(long('"v": 01'))).toThrow(/^f:2: this is not valid JSON/);
  expect(() => read(long('"__proto__": {}'))).toThrow(/^f:2: __proto__ cannot be a key/);
});

test("any plain data reads back from YAML and from JSON", () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.integer(),
      fc.boolean(),
      fc.string(),
      fc.array(tie("value")),
      fc.dictionary(fc.stringMatching(/^[a-z0-9.]+$/), tie("value"), { noNullPrototype: true }),
    ),
  }));
  fc.assert(
    fc.property(value, (data) => {
      for (const text of [stringify({ data }), JSON.stringify({ data }), JSON.stringify({ data }, null, 2)])
        expect(read(text)).toEqual({ data });
    }),
    { ...FUZZ, numRuns: 200 },
  );
});

test("a damaged scenario is read or refused", () => {
  const pieces = [..."[]{}:,-&*!?|>'\"#%\n\t 0", "<<", "*base", "---\n", "? ", ": ", "0,5", "!!map "];
  fc.assert(
    fc.property(damaged(SCENARIO, pieces), (text) =>
      readsOrRefuses(() => readYaml(text, "f").lineOf(["types", 1, "name"])),
    ),
    { ...FUZZ, numRuns: 2000 },
  );
});
