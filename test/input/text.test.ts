import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { expandPath, resolvePath } from "../../src/input/paths.js";
import { decodeText, readTextFile } from "../../src/input/text.js";
import { scratch } from "../helpers/cli.js";
import { FUZZ, readsOrRefuses } from "../helpers/fuzz.js";

const TEXT = "type,Zoë,模型,🦆\na,1,2,3\n";
const utf16 = (text) => Buffer.from(text, "utf16le");

test.each([
  ["UTF-8", Buffer.from(TEXT)],
  ["UTF-8 with a mark", Buffer.from(`\uFEFF${TEXT}`)],
  ["UTF-16LE with a mark", utf16(`\uFEFF${TEXT}`)],
  ["UTF-16BE with a mark", utf16(`\uFEFF${TEXT}`).swap16()],
  ["UTF-16LE with none", utf16(TEXT)],
  ["UTF-16BE with none", utf16(TEXT).swap16()],
  ["CRLF", Buffer.from(TEXT.replaceAll("\n", "\r\n"))],
  ["CR", Buffer.from(TEXT.replaceAll("\n", "\r"))],
  ["the doubled CR of Python's csv module on Windows", Buffer.from(TEXT.replaceAll("\n", "\r\r\n"))],
])("reads %s", (_, bytes) => {
  expect(decodeText(bytes, "f")).toBe(TEXT);
});

test("reads Windows-1252, with the characters that Latin-1 lacks", () => {
  expect(decodeText(Buffer.from([0x5a, 0x6f, 0xeb, 0x20, 0x96, 0x31, 0x20, 0x80]), "f")).toBe("Zoë –1 €");
});

test.each([
  [Buffer.concat([Buffer.from("Zoë\nb\n"), Buffer.from("Zoë\n", "latin1")]), /^f:3: this line is not UTF-8/],
  [Buffer.from("PK\x03\x04rest", "latin1"), /workbook.*Save the sheet as CSV/],
  [utf16("\uFEFFabc").subarray(0, 7), /UTF-16 but is damaged/],
  [Buffer.from([1, 0, 0, 0, 0, 2]), /is not text/],
])("refuses what is not sound text (%#)", (bytes, message) => {
  expect(() => decodeText(bytes, "f")).toThrow(message);
});

test("names a missing, oversized or mistaken path", () => {
  const dir = scratch();
  writeFileSync(join(dir, "payoffs.csv"), "12345");
  expect(readTextFile(join(dir, "payoffs.csv"), 5)).toBe("12345");
  expect(() => readTextFile(join(dir, "payoffs.csv"), 4)).toThrow(/5 bytes in .*payoffs.csv: the limit is 4/);
  expect(() => readTextFile(join(dir, "payofs.csv"), 9)).toThrow(/no file .*Did you mean "payoffs.csv"/);
  expect(() => readTextFile(dir, 9)).toThrow(/is a folder/);
});

test("finds files by path or glob, from the scenario's folder", () => {
  const dir = join(scratch(), "runs [old]");
  mkdirSync(join(dir, "logs"), { recursive: true });
  const [a, b, odd] = ["a.csv", "b.csv", "c (1).tsv"].map((name) => join(dir, "logs", name));
  for (const path of [b, a, odd]) writeFileSync(path, "");
  expect(expandPath("logs/*.csv", dir, [])).toEqual([a, b]);
  expect(expandPath("../logs/*.csv", join(dir, "logs"), [])).toEqual([a, b]);
  expect(expandPath("logs/c (1).tsv", dir, [])).toEqual([odd]);
  expect(resolvePath("logs\\a.csv", dir)).toBe(a);
  expect(() => expandPath("logs/*.jsonl", dir, [])).toThrow(/No file matches/);
});

test("any text survives each encoding", () => {
  const line = fc.string({ unit: "grapheme" }).filter((text) => !/[\r\0\uFEFF]/.test(text));
  fc.assert(
    fc.property(line, (text) => {
      for (const bytes of [Buffer.from(`\uFEFF${text}`), utf16(`\uFEFF${text}`), utf16(`\uFEFF${text}`).swap16()]) {
        expect(decodeText(bytes, "f")).toBe(text);
      }
    }),
    FUZZ,
  );
});

test("any bytes are read or refused", () => {
  fc.assert(
    fc.property(fc.uint8Array(), (bytes) => readsOrRefuses(() => decodeText(Buffer.from(bytes), "f"))),
    FUZZ,
  );
});
