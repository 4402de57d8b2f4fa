// The reader of scenarios and of other YAML or JSON documents.
import {
  Composer,
  type CST,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  type ParsedNode,
  Parser,
  type YAMLError,
} from "yaml";
import { InputError, type KeyPath } from "../support/errors.js";
import { MAX_DEPTH, parseJson, TOO_DEEP } from "./json.js";
import { lineAt } from "./text.js";
import { type Fail, plainValue } from "./yaml-value.js";

export interface YamlDocument {
  /** Plain data. A numeral that would print differently, such as `4.10` or `1e-6`, is kept as its text. */
  value: unknown;
  /** The line of a key, or of the nearest enclosing key that the file has. */
  lineOf(key: KeyPath): number | undefined;
}

/** The YAML parser takes about a second for this many tokens. A matrix of 400 types fits. */
const MAX_TOKENS = 750_000;
/** JSON longer than this was written by a program, and goes to the native parser. */
const LONG_JSON = 2 ** 19;

const ADVICE: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "this line is indented with a tab. YAML needs spaces.",
  BLOCK_AS_IMPLICIT_KEY:
    "check the indentation here and on the next line, and put quotes around text that holds a colon.",
  MULTILINE_IMPLICIT_KEY: "each key needs a colon and then a space.",
  BAD_DQ_ESCAPE: "a backslash inside double quotes starts an escape. Use single quotes for paths and patterns.",
};

/** Reads YAML or JSON. `file` names it in messages. */
export function readYaml(source: string, file: string): YamlDocument {
  const text = withoutPasteMarks(source);
  if (text.length > LONG_JSON && /^\s*[{[][\s{[]*"/.test(text)) {
    return { value: parseJson(text, file), lineOf: () => undefined };
  }
  const fail: Fail = (offset, cause) => {
    throw new InputError(`${file}:${lineAt(text, offset)}: ${cause}`);
  };
  const root = compose(text, fail);
  return {
    value: plainValue(root, text, fail),
    lineOf(key) {
      const offset = offsetOf(root, key);
      return offset === undefined ? undefined : lineAt(text, offset);
    },
  };
}

/** Undoes what web pages, chat windows and editors add, and keeps every line's number. */
function withoutPasteMarks(source: string): string {
  const text = source
    .replace(/^[ \u00A0]+(?:-\u00A0)?|^-\u00A0|:\u00A0/gm, (spaces) => spaces.replaceAll("\u00A0", " "))
    .replace(/^```\w*$/gm, "");
  const uncommented = text.replace(/^[ \t]*\/\/.*/gm, "");
  return uncommented.trimStart().startsWith("{") ? uncommented : text;
}

/** Feeds the parser by hand, so that depth and size are refused as soon as they are met. */
function compose(text: string, fail: Fail): ParsedNode | null {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > MAX_DEPTH + 2) fail(parser.offset, TOO_DEEP);
    if (++count > MAX_TOKENS) fail(parser.offset, "this file is too large for YAML. Move a large table to a CSV file.");
    if (tokens.at(-1)?.type === "error") break;
  }
  tokens.push(...parser.end());
  // Repeated keys are found later, since the library's own check takes quadratic time.
  const composer = new Composer({ schema: "core", resolveKnownTags: false, uniqueKeys: false });
  const documents = [...composer.compose(tokens, true, text.length)];
  for (const { errors, warnings } of documents) {
    const error = errors[0] ?? warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
    if (error) fail(error.pos[0], ADVICE[error.code] ?? `${error.message.slice(0, 200)}.`);
  }
  const [first, second] = documents.filter(
    ({ contents }) => contents && !(isScalar(contents) && contents.value === null),
  );
  if (second) fail(second.range[0], "a second document starts here. Keep one document in a file.");
  return first?.contents ?? null;
}

function offsetOf(root: ParsedNode | null, key: KeyPath): number | undefined {
  let node: unknown = root;
  let offset: number | undefined;
  for (const step of key) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && item.key.source === String(step))
      : undefined;
    const found = pair?.key ?? (isSeq(node) ? node.items[Number(step)] : undefined);
    if (!isNode(found)) break;
    offset = found.range?.[0];
    node = pair ? pair.value : found;
  }
  return offset;
}
