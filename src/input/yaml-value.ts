// From YAML's syntax tree to plain data, refusing what would otherwise be misread.
import { isAlias, isMap, isScalar, type ParsedNode, type Scalar, type YAMLMap, type YAMLSeq } from "yaml";
import { MAX_DEPTH, NO_PROTO, TOO_DEEP } from "./json.js";
import { quoted } from "./names.js";
import { numberOrText } from "./number.js";

export type Fail = (offset: number, cause: string) => never;

/** How many values aliases may add to a document. */
const MAX_COPIES = 200_000;
/** How many characters of text they may add. */
const MAX_COPIED_TEXT = 2 ** 25;

export function plainValue(root: ParsedNode | null, text: string, fail: Fail): unknown {
  const anchors = new Map<string, unknown>();
  let [copies, copiedText] = [0, 0];

  /** Aliases give copies, so that changing one place of a scenario never changes another. */
  function copy(value: unknown, depth: number, offset: number): unknown {
    if (typeof value === "string") copiedText += value.length;
    if (++copies > MAX_COPIES || copiedText > MAX_COPIED_TEXT)
      fail(offset, "the aliases here expand to too much data.");
    if (value === null || typeof value !== "object") return value;
    if (depth >= MAX_DEPTH) fail(offset, TOO_DEEP);
    if (Array.isArray(value)) return value.map((item) => copy(item, depth + 1, offset));
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copy(item, depth + 1, offset)]));
  }

  function convert(node: ParsedNode | null, depth: number): unknown {
    if (node === null) return null;
    if (isAlias(node)) {
      if (!anchors.has(node.source)) {
        fail(
          node.range[0],
          `*${node.source} is an alias of nothing above it. Put quotes around text that starts with *.`,
        );
      }
      return copy(anchors.get(node.source), depth, node.range[0]);
    }
    const value = isScalar(node) ? scalarValue(node) : isMap(node) ? mapValue(node, depth) : listValue(node, depth);
    if (node.anchor) anchors.set(node.anchor, value);
    return value;
  }

  function listValue(list: YAMLSeq.Parsed, depth: number): unknown[] {
    if (list.flow) refuseDecimalCommas(list, text, fail);
    return list.items.map((item) => convert(item, depth + 1));
  }

  function mapValue(map: YAMLMap.Parsed, depth: number): Record<string, unknown> {
    const members = new Map<string, unknown>();
    const merged: [string, unknown][] = [];
    for (let at = 0; at < map.items.length; at++) {
      const { key, value } = map.items[at];
      const offset = (key ?? map).range?.[0] ?? 0;
      if (!isScalar(key))
        return fail(offset, "a key must be plain text. Put quotes around text that starts with a bracket.");
      const name = (key.source ?? "").trim();
      if (name === "__proto__") fail(offset, NO_PROTO);
      if (members.has(name)) fail(offset, `the key ${quoted(name)} is given twice.`);
      let member = convert(value, depth + 1);
      // YAML reads { p: 0,5 } as p: 0 and a key 5 with no value, which nobody means.
      for (let last = value, next = map.items[at + 1]; next?.value === null; next = map.items[at + 1]) {
        if (!isScalar(last) || !isScalar(next.key) || !splitsNumber(last, next.key, text)) break;
        member = text.slice(value?.range[0], next.key.range[1]);
        last = next.key;
        at++;
      }
      if (name !== "<<" || key.type !== "PLAIN") members.set(name, member);
      else {
        for (const source of [member].flat().reverse()) {
          if (source === null || typeof source !== "object" || Array.isArray(source))
            fail(offset, "<< merges maps only.");
          for (const entry of Object.entries(source)) merged.push(entry);
        }
      }
    }
    return Object.fromEntries([...merged, ...members]);
  }

  return convert(root, 0);
}

function scalarValue({ value, source }: Scalar.Parsed): unknown {
  return typeof value === "number" ? numberOrText(source) : value;
}

/** Whether a bare comma between two digits is all that parts these values. */
function splitsNumber(left: Scalar.Parsed, right: Scalar.Parsed, text: string): boolean {
  const end = left.range[1];
  return right.range[0] === end + 1 && /^\d,\d$/.test(text.slice(end - 1, end + 2)) && /^[-+−]?\d+$/.test(left.source);
}

/**
 * In `[0,5, 0,7]` and `[0,05]` the commas are very likely decimal. In `[3,0]` and `[1,2,3]`, where every comma is bare,
 * they part values, as in compact JSON.
 */
function refuseDecimalCommas({ items }: YAMLSeq.Parsed, text: string, fail: Fail): void {
  const bare = (at: number): boolean => at >= 0 && items[at + 1]?.range[0] === items[at].range[1] + 1;
  for (let at = 0; at + 1 < items.length; at++) {
    const [left, right] = [items[at], items[at + 1]];
    if (!isScalar(left) || !isScalar(right) || !splitsNumber(left, right, text)) continue;
    const lonePair = items.length > 2 && !bare(at - 1) && !bare(at + 1) && !right.source.includes(".");
    if (!lonePair && !/^0\d|^\d+(%|\s*;)/.test(right.source)) continue;
    const [whole, part] = [left.source, right.source.split(/\s*;/)[0]];
    fail(
      left.range[0],
      `${whole},${part} in a list could be one number or two. Write ${whole}.${part} for a decimal, or put a space after the comma.`,
    );
  }
}
