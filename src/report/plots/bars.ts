// Horizontal bars with whiskers, named on the left, with their figures in columns on the right.
import type * as Plot from "@observablehq/plot";
import { type Canvas, type Drawing, tiles } from "./figure.js";
import { frame } from "./frame.js";
import { shortened, widest } from "./labels.js";

const TOP = 22;

export interface Bar {
  label: string;
  colour: string;
  value: number;
  whisker?: number[];
  figures: string[];
  tip: string[];
}

export function drawBars(canvas: Canvas, bars: readonly Bar[], headings: string[], scale: Plot.ScaleOptions): Drawing {
  const labels = shortened(
    bars.map(({ label }) => label),
    0.4 * canvas.width,
  );
  const widths = headings.map(
    (heading, column) => widest([heading, ...bars.map(({ figures }) => figures[column])]) + 12,
  );
  const [left, right] = [Math.max(18, widest(labels) + 12), widths.reduce((sum, width) => sum + width, 4)];
  const row = bars.length > 12 ? 17 : 23;
  const [from, to] = scale.domain as number[];
  const ticks = canvas.width - left - right < 200 ? [from, to] : scale.ticks;
  const { svg, make, x } = frame(canvas, {
    height: TOP + row * bars.length + 26,
    marginTop: TOP,
    marginLeft: left,
    marginRight: right,
    marginBottom: 26,
    x: { ...scale, ticks, label: null, grid: true },
    y: { axis: null },
  });
  const figuresAt = (y: number, figures: string[]): HTMLElement[] =>
    figures.map((text, column) => {
      const later = widths.slice(column + 1).reduce((sum, width) => sum + width, 2);
      return make("text", { x: canvas.width - later, y }, text);
    });
  const marks = bars.map(({ colour, value, whisker, figures }, place) => {
    const middle = TOP + (place + 0.5) * row;
    const [low, high] = whisker?.map(x) ?? [];
    const box = {
      x: Math.min(x(0), x(value)),
      y: middle - row / 2 + 3,
      width: Math.abs(x(value) - x(0)),
      height: row - 6,
    };
    return [
      make("text", { x: left - 8, y: middle + 4 }, labels[place]),
      make("rect", { ...box, fill: colour }),
      high - low > 0.5 &&
        make("path", { d: `M${low.toFixed(1)} ${middle - 3}v6m0-3H${high.toFixed(1)}m0-3v6`, stroke: "currentColor" }),
      figuresAt(middle + 4, figures),
    ];
  });
  svg.append(make("g", { "text-anchor": "end" }, make("g", { "font-weight": "bold" }, figuresAt(14, headings)), marks));
  const edges = Array.from({ length: bars.length + 1 }, (_, place) => TOP + place * row);
  return { svg, targets: tiles([1, canvas.width - 1], edges, (_, place) => ({ tip: bars[place].tip })) };
}
