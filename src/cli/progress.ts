// A progress bar with the time left, on standard error. In a log it is a plain line now and then.
import type { Progress } from "../study/progress.js";

/** Short work shows nothing. */
const QUIET_MS = 1_000;
const TERMINAL_MS = 100;
const LOG_MS = 10_000;
/** The rate is taken over recent work alone, since a resumed run starts with a rush of stored results. */
const RATE_WINDOW_MS = 60_000;

function durationText(seconds: number): string {
  const whole = Math.max(1, Math.round(seconds));
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

function progressLine({ stage, unit, done, total }: Progress, secondsLeft: number | undefined, bar: number): string {
  const share = total > 0 ? Math.min(1, done / total) : 0;
  const filled = Math.round(share * bar);
  const parts = [
    stage,
    bar > 0 ? `${"█".repeat(filled)}${"░".repeat(bar - filled)}` : "",
    `${Math.floor(share * 100)}%`,
    `${Math.floor(done).toLocaleString("en-US")} of ${total.toLocaleString("en-US")} ${unit}`,
    secondsLeft === undefined ? "" : `${durationText(secondsLeft)} left`,
  ];
  return parts.filter(Boolean).join("  ");
}

export interface ProgressBar {
  update(progress: Progress): void;
  /** Makes room for another message. */
  clear(): void;
  stop(): void;
}

export function progressBar(out: NodeJS.WriteStream = process.stderr): ProgressBar {
  const live = Boolean(out.isTTY) && process.env.TERM !== "dumb";
  const began = Date.now();
  let current: Progress | undefined;
  let marks: { time: number; done: number }[] = [];
  let printed = 0;
  let showing = false;

  const draw = (): void => {
    if (current === undefined) return;
    const time = Date.now();
    if (marks.at(-1)?.done !== current.done) marks.push({ time, done: current.done });
    while (marks.length > 20 && time - marks[0].time > RATE_WINDOW_MS) marks.shift();
    const isNews = marks.length > 1 && current.done < current.total && time - printed >= LOG_MS;
    if (time - began < QUIET_MS || !(live || isNews)) return;
    const rate = (current.done - marks[0].done) / (time - marks[0].time);
    const left = rate > 0 ? Math.max(0, current.total - current.done) / rate / 1000 : undefined;
    const line = progressLine(current, left, live && out.columns >= 80 ? 20 : 0);
    out.write(live ? `\r\x1b[K${line.slice(0, (out.columns || 80) - 1)}` : `${line}\n`);
    printed = time;
    showing = live;
  };
  const timer = setInterval(draw, TERMINAL_MS).unref();
  const clear = (): void => {
    if (showing) out.write("\r\x1b[K");
    showing = false;
  };
  return {
    update(progress) {
      if (progress.stage !== current?.stage) marks = [];
      current = progress;
    },
    clear,
    stop() {
      clearInterval(timer);
      clear();
    },
  };
}
