// Fits text to a figure without measuring it, so that a browser and Node lay a figure out alike.

export const FONT_FAMILY = "Helvetica, Arial, 'Liberation Sans', sans-serif";
export const FONT_SIZE = 12;

/** A little over a character's width in those fonts, in ems. */
function advance(character: string): number {
  if (/[ijl.,:;'|!]/.test(character)) return 0.28;
  if (/[ftrI /\\()[\]{}-]/.test(character)) return 0.34;
  if (/[mwMW%@…]/.test(character)) return 0.92;
  if (/[A-Z&]/.test(character)) return 0.72;
  return character < "\u2e80" ? 0.57 : 1.1;
}

export function textWidth(text: string, size = FONT_SIZE): number {
  let ems = 0;
  for (const character of text) ems += advance(character);
  return ems * size;
}

export function widest(texts: readonly string[], size = FONT_SIZE): number {
  return Math.ceil(texts.reduce((most, text) => Math.max(most, textWidth(text, size)), 0));
}

/** Cuts a text's middle out. `head` is the share of what is kept that comes from its start. */
function cut(text: string, width: number, head: number, size: number): string {
  const characters = [...text];
  if (textWidth(text, size) <= width) return text;
  for (let kept = Math.min(characters.length - 1, Math.ceil(width / (0.28 * size))); kept > 0; kept--) {
    const start = Math.round(kept * head);
    const short = `${characters.slice(0, start).join("")}…${characters.slice(characters.length - kept + start).join("")}`;
    if (textWidth(short, size) <= width) return short;
  }
  return "…";
}

/** Drops the words that most labels share, and never one that is needed to tell a label from another. */
function withoutCommonWords(lines: readonly string[], width: number, size: number): string[] {
  const split = lines.map((line) => line.split(/(?=[/ ])|(?<=[-_:])/));
  const uses = (word: string): number => split.filter((words) => words.includes(word)).length;
  return split.map((words, own) => {
    const kept = words.map(() => true);
    const text = (): string => words.map((word, at) => (kept[at] ? word : kept[at - 1] === false ? "" : "…")).join("");
    const describesAnother = (): boolean =>
      split.some((other, place) => place !== own && words.every((word, at) => !kept[at] || other.includes(word)));
    // The first word, and those after a slash, are how a reader finds a type, unless all labels have them.
    const leads = (at: number): boolean =>
      at === 0 || (words[at][0] === "/" && uses(words[at]) < Math.max(3, lines.length));
    const order = [...words.keys()].sort(
      (a, b) => Number(leads(a)) - Number(leads(b)) || uses(words[b]) - uses(words[a]) || b - a,
    );
    for (const at of order) {
      if (textWidth(text(), size) <= width) break;
      kept[at] = false;
      kept[at] = !kept.includes(true) || describesAnother();
    }
    return text();
  });
}

/** Labels of at most `width` pixels, on one line each. Those that differed still do. */
export function shortened(labels: readonly string[], width: number, size = FONT_SIZE): string[] {
  const lines = labels.map((label) => label.replace(/\s+/g, " "));
  if (widest(lines, size) <= width) return lines;
  const brief = withoutCommonWords(lines, width, size);
  for (const head of [0.45, 0.7, 0.2, 1, 0]) {
    const short = brief.map((line) => cut(line, width, head, size));
    if (new Set(short).size === new Set(lines).size) return short;
  }
  return lines.map((line, place) => cut(`${place + 1}. ${line}`, width, 0.55, size));
}

/** Moves ascending positions as little as it takes to keep them `gap` apart and between `low` and `high`. */
export function spaced(wanted: readonly number[], gap: number, low: number, high: number): number[] {
  const positions = [...wanted];
  for (let at = 0; at < positions.length; at++) {
    positions[at] = Math.max(positions[at], at > 0 ? positions[at - 1] + gap : low);
  }
  for (let at = positions.length - 1; at >= 0; at--) {
    positions[at] = Math.min(positions[at], at < positions.length - 1 ? positions[at + 1] - gap : high);
  }
  return positions;
}
