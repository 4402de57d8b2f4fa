// What the two benchmark commands share: choosing files by name, and saying what they ran on.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus, totalmem } from "node:os";
import { suggest } from "../src/support/suggest.js";

/** The names of the files in `folder` that end in `suffix`. */
export function namesIn(folder: URL, suffix: string): string[] {
  const files = readdirSync(folder).filter((file) => file.endsWith(suffix));
  return files.map((file) => file.slice(0, -suffix.length)).sort();
}

/** The names on the command line, every name for `all`, or `usual` for none. An unknown name ends the process. */
export function chosen(known: readonly string[], usual: readonly string[]): readonly string[] {
  const asked = process.argv.slice(2);
  const unknown = asked.find((name) => name !== "all" && !known.includes(name));
  if (unknown !== undefined) {
    console.error(`There is no benchmark "${unknown}". ${suggest(unknown, [...known, "all"])}`);
    process.exit(2);
  }
  if (asked.includes("all")) return known;
  return asked.length > 0 ? asked : usual;
}

export function hardware(): string {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  const system = `${process.platform} ${process.arch}, Node ${process.versions.node}`;
  return `${cpus()[0]?.model.trim() ?? "Unknown processor"}, ${availableParallelism()} cores, ${memory}, ${system}`;
}
