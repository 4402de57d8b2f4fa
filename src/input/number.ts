const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** Reads a number as people type it: `0.5`, `0,5`, `2/3`, `90%`, `−1`. Undefined if it is none, or ambiguous. */
export function parseNumber(text: string): number | undefined {
  const plain = text.normalize("NFKC").replace(/[−–]/g, "-").trim();
  if (DECIMAL.test(plain)) return Number(plain);
  // 1,000 could be one or a thousand.
  if (/^[+-]?\d+,\d+$/.test(plain) && !/^[+-]?[1-9]\d{0,2},\d{3}$/.test(plain)) return Number(plain.replace(",", "."));
  if (plain.endsWith("%")) {
    const percent = parseNumber(plain.slice(0, -1));
    return percent === undefined ? undefined : Number((percent / 100).toPrecision(15));
  }
  const [top, bottom, ...rest] = plain.split("/").map((part) => part.trim());
  const isFraction = rest.length === 0 && DECIMAL.test(top) && DECIMAL.test(bottom ?? "") && Number(bottom) !== 0;
  return isFraction ? Number(top) / Number(bottom) : undefined;
}
