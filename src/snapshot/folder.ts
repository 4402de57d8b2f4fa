// Taking a folder for a run, and tidying it afterwards.
import { mkdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../support/errors.js";
import { diskError, namesIn, PARTIAL } from "./disk.js";
import type { StoredManifest } from "./format.js";
import { LEDGER, MANIFEST, MATCHES, POINTS, REPLIES, resultsDir } from "./layout.js";
import { CLAIM, lockFolder } from "./lock.js";
import { DamagedManifest, readManifest } from "./manifest.js";

/** The name of a folder of results or matches. Nothing else is ever deleted from `points/` and `matches/`. */
export const ID = /^[0-9a-f]{16}$/;

export interface Folder {
  /** What the last run left, if it can be read. */
  previous?: StoredManifest;
  release(): Promise<void>;
}

/** What a run killed before its first manifest, or a file browser, may have left in a folder that is otherwise empty. */
function isLeftover(name: string): boolean {
  return CLAIM.test(name) || (name.startsWith(MANIFEST) && name.endsWith(PARTIAL)) || name === ".DS_Store";
}

/** Whether a folder is plainly a snapshot although its manifest is gone or unreadable. */
async function hasResults(dir: string): Promise<boolean> {
  const names = await namesIn(join(dir, POINTS)).catch(() => []);
  return names.length > 0 && names.every((name) => ID.test(name));
}

async function previousIn(dir: string, warn: (message: string) => void): Promise<StoredManifest | undefined> {
  try {
    const manifest = await readManifest(dir);
    if (manifest) return manifest;
  } catch (error) {
    if (!(error instanceof DamagedManifest)) throw error;
    warn(`${error.path} is damaged and will be rewritten.`);
    return undefined;
  }
  const others = (await namesIn(dir)).filter((name) => !isLeftover(name) && name !== REPLIES && name !== LEDGER);
  if (others.length === 0) return undefined;
  if (!(await hasResults(dir))) {
    throw new InputError(
      `${dir} holds other files (such as ${others[0]}) and is not a snapshot. Choose another --out.`,
    );
  }
  warn(`${join(dir, MANIFEST)} is missing or damaged and will be rewritten.`);
  return undefined;
}

/** Takes a new folder, an empty one or a snapshot for one run. Anything else is refused untouched. */
export async function claimFolder(dir: string, warn: (message: string) => void): Promise<Folder> {
  const found = await stat(dir).catch(() => undefined);
  if (found && !found.isDirectory()) throw new InputError(`${dir} is a file, not a snapshot. Choose another --out.`);
  const previous = found && (await previousIn(dir, warn));
  await mkdir(dir, { recursive: true }).catch((error) => Promise.reject(diskError(error, dir)));
  return { previous, release: await lockFolder(dir) };
}

/** Removes the results and matches of earlier versions of the scenario, and half-written files. Replies stay. */
export async function tidyFolder(
  dir: string,
  { results, plays }: Pick<StoredManifest, "results" | "plays">,
): Promise<void> {
  const remove = async (parent: string, unwanted: (name: string) => boolean): Promise<void> => {
    for (const name of (await namesIn(parent)).filter(unwanted)) {
      await rm(join(parent, name), { recursive: true, force: true });
    }
  };
  const kept = new Set(plays.map((play) => play.id));
  await remove(dir, (name) => name.startsWith(MANIFEST) && name.endsWith(PARTIAL));
  await remove(join(dir, POINTS), (name) => ID.test(name) && name !== results.id);
  await remove(join(dir, MATCHES), (name) => ID.test(name) && !kept.has(name));
  for (const parent of [resultsDir(dir, results.id), ...[...kept].map((id) => join(dir, MATCHES, id))]) {
    await remove(parent, (name) => name.endsWith(PARTIAL) || name.endsWith(".checkpoint"));
  }
}
