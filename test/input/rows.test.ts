import fc from "fast-check";
import { expect, test } from "vitest";
import { columnOf, numberReader, parseRows } from "../../src/input/rows.js";
import { damaged, FUZZ, readsOrRefuses } from "../helpers/fuzz.js";

/** The names and points of a file. */
function read(text, decimal?) {
  const sheet = parseRows(text, "f", ["name", "points"]);
  const [name, points] = [columnOf(sheet, "name"), columnOf(sheet, "points")];
  const number = numberReader(sheet, [points], decimal);
  return sheet.rows.map((row) => [row.cells[name], number(row, points)]);
}

test.each([
  ["commas", "name,points\na,0.5\n模型,-2\n"],
  ["semicolons and decimal commas", "name;points\na;0,5\n模型;−2,0"],
  ["tabs and empty cells", "note\tname\tpoints\n\ta\t0,5\n\t模型\t-2\n"],
  ["quotes", '"name","points"\n"a","0,5"\n "模型" , "-2"\n'],
  ["a title", 'Scores, by name, 2025\n"final" run\n\nname;points\na;1/2\n模型;-2\n'],
  ["a title that names a column", "Name,Ada\nname,points\na,50%\n模型,-2\n"],
  ["Excel's hint", "sep=;\nname;points\na;0,5\n模型;-2\n"],
  ["empty rows and columns", "\n,,,\n,name,points,\n,,,\n,a,0.5,\n\n,模型,-2,\n  \n"],
  ["spaces and capitals", " NAME , Points\u00A0\n a , 0.5 \n模型,-2\n"],
  ["two files joined", "name,points\na,0.5\nname,points\n模型,-2\n"],
  ["a line break in a cell", 'name,note,points\na,"one,\ntwo ""2""",0.5\n模型,5" disk,-2\n'],
  ["JSON Lines", '{"name":"a","points":0.50,"cost":NaN}\n\n{"points":"-2","name":"模型","constructor":{"x":1}}\n'],
  ["a JSON list", '[\n {"name": "a",\n  "points": 0.5},\n {"name": "模型", "points": -2}\n]\n'],
])("reads %s", (_, text) => {
  expect(read(text)).toEqual([
    ["a", 0.5],
    ["模型", -2],
  ]);
});

test("in a file of one column, a comma is decimal", () => {
  for (const title of ["", "Guesses, round 1\n"]) {
    const sheet = parseRows(`${title}Response\n33,5\n"22,25"\n10\n`, "f", ["response"]);
    expect(sheet.rows.map((row) => numberReader(sheet, [0])(row, 0))).toEqual([33.5, 22.25, 10]);
  }
});

test("finds the header under a title with no columns to look for", () => {
  expect(parseRows("Trial, spring\n;;\nname;round;points\na;1;0,5\nb;1;1,5\n", "f").columns).toEqual([
    "name",
    "round",
    "points",
  ]);
  expect(parseRows(",name,points\n0,a,1\n1,b,2\n", "f").columns).toEqual(["", "name", "points"]);
});

test("nested JSON becomes columns, and long ids keep their digits", () => {
  const sheet = parseRows('{"id":12345678901234567891,"players":["a","b"],"reply":{"ok":true,"text":null}}', "f");
  expect(sheet.columns).toEqual(["id", "players.0", "players.1", "reply.ok", "reply.text"]);
  expect(sheet.rows[0].cells).toEqual(["12345678901234567891", "a", "b", "true", ""]);
});

test.each([
  ["1,250", "0,5", 1.25],
  ["1,250", "2,000.5", 1250],
  ["1.250", "7.5", 1.25],
  ["1.250", "2.000,5", 1250],
])("%s beside %s is %d", (cell, other, value) => {
  expect(read(`name;points\na;${cell}\nb;${other}\n`)[0][1]).toBe(value);
});

test("between commas, a point is decimal", () => {
  expect(read("name,points\na,1.250\n")).toEqual([["a", 1.25]]);
});

test("a stated decimal mark decides", () => {
  expect([",", "."].map((mark) => read("name;points\na;1,000\n", mark)[0][1])).toEqual([1, 1000]);
});

test.each([
  ['name,points\n"a\nb",1\n\nc,3-Feb\n', /^f:5: in column "points", "3-Feb" is a date/],
  ['name,points\na,"1,000"\nb,7\n', /^f:2: .*could be 1 or 1000/],
  ["name;points\na;0,5\nb;1.000\n", /^f:3: .*could be 1 or 1000/],
  ["name,points\na,0,5\n", /^f:2: this row has 3 cells and the header has 2. A decimal comma/],
  ['name,points\na,1\n"b,2\nc,3\n', /^f:3: a quote .* never closed/],
  ["name,points,total\na,10,10\nb,1", /^f:3: the file ends in the middle/],
  ["Title\nname,pionts\na,1\n", /^f:2: there is no column "points". Did you mean "pionts"/],
  ["name,points,points\na,1,2\n", /^f:1: columns 2 and 3 are both named "points"/],
  ["name,points,note\na,1,\nb,0,5,\n", /^f:3: this row has 4 cells and the header has 3/],
  [`name,points\n${",".repeat(5e6)}`, /^f:2: this line is longer than 4 MiB/],
  ['{"name":"a","points":NaN}', /^f:1: in column "points", "NaN" is not a number/],
  ["name;points\na;7\nb;1.000\n", /^f:3: .*could be 1 or 1000.*decimal: /],
  ["name,points\n", /no rows below its header/],
  [" \n", /is empty/],
  ['{"name":"a","points":1}\n{"name":"b",\n', /^f:2: this is not valid JSON/],
  ['{"name":"a","points":1}\n{"name":"b","points":1,"points":2}', /^f:2: the key "points" is given twice/],
  ['{"name":"a","points":1}\n[1]', /^f:2: each row must be a JSON object/],
  ['{"name":"a","points":1}\n{"name":"b"}', /^f:2: .*a number is missing/],
  ['[\n{"name":"a","points":1},\n\n{"name":"b","points":"x"}]', /^f:4: .*not a number/],
  ['[{"name":"a","points":1},\n{"name":"b"', /not a whole list/],
  ['{"a":'.repeat(1e5), /nested more than 64/],
])("names the line and the cause (%#)", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test("any rows read back under any delimiter", () => {
  const name = fc
    .string({ unit: fc.constantFrom(...'ab;,|"\t\n é模'), minLength: 1 })
    .filter((text) => text === text.trim());
  const rows = fc.array(
    fc.tuple(
      name,
      fc.integer().map((hundredths) => hundredths / 100),
    ),
    { minLength: 1 },
  );
  fc.assert(
    fc.property(rows, fc.constantFrom(",", ";", "\t", "|"), fc.constantFrom(".", ","), (data, delimiter, mark) => {
      const cell = (text) =>
        /["\n]/.test(text) || text.includes(delimiter) ? `"${text.replaceAll('"', '""')}"` : text;
      const lines = [["name", "points"], ...data.map(([who, points]) => [who, String(points).replace(".", mark)])];
      expect(read(lines.map((cells) => cells.map(cell).join(delimiter)).join("\n"))).toEqual(data);
    }),
    FUZZ,
  );
});

test.each([
  'Title\nname,points\n"a",0.5\nb,2\n',
  '{"name":"a","points":[0.5]}\n{"name":"b","points":2}\n',
  '[{"name":"a","points":1},{"name":"b","points":2}]',
])("a damaged file is read or refused (%#)", (sound) => {
  fc.assert(
    fc.property(damaged(sound, [...',;\t"\n {}[]:\\-0']), (text) => readsOrRefuses(() => read(text))),
    FUZZ,
  );
});
