// One run at a time in a folder. Each run leaves a claim and then looks for others, so two can never both go on.
// A claim dies with its process, even under SIGKILL, so the same command can be run again at once.
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { rm, stat, utimes, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, InputError } from "../support/errors.js";
import { hashOf } from "../support/hash.js";
import { diskError, namesIn } from "./disk.js";

export const CLAIM = /^\.running-(\w+)-(\d+)-(\d+)-\w+$/;
const HOST = hashOf(hostname()).slice(0, 8);
const HEARTBEAT_MS = 15_000;
const LOOKS = 5;
const LOOK_MS = 30;

/** When a process started, where the system tells: that sets it apart from a later one with the same id. */
function startOf(pid: number): string | undefined {
  try {
    const status = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = status.slice(status.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? "ended" : fields[19];
  } catch {
    return undefined;
  }
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

async function isAlive(path: string, [, host, pid, start]: RegExpMatchArray): Promise<boolean> {
  if (host === HOST) {
    if (!exists(Number(pid))) return false;
    const started = startOf(Number(pid));
    if (started !== undefined) return started === start;
  }
  const touched = await stat(path).catch(() => undefined);
  return touched !== undefined && Date.now() - touched.mtimeMs < 4 * HEARTBEAT_MS;
}

/** A living claim other than `own`. Dead ones are removed. */
async function rivalIn(dir: string, own: string): Promise<RegExpMatchArray | undefined> {
  for (const name of await namesIn(dir)) {
    const claim = name.match(CLAIM);
    if (claim === null || name === own) continue;
    if (await isAlive(join(dir, name), claim)) return claim;
    await rm(join(dir, name), { force: true });
  }
  return undefined;
}

/** Claims a folder for this run, and returns the function that lets it go. */
export async function lockFolder(dir: string): Promise<() => Promise<void>> {
  const own = `.running-${HOST}-${process.pid}-${startOf(process.pid) ?? 0}-${randomBytes(4).toString("hex")}`;
  const path = join(dir, own);
  await writeFile(path, "").catch((error) => Promise.reject(diskError(error, dir)));
  for (let look = 1, rival = await rivalIn(dir, own); rival; look++, rival = await rivalIn(dir, own)) {
    // Two runs that start together see each other. The one whose claim sorts first waits for the other to give way.
    if (own < rival[0] && look < LOOKS) {
      await sleep(LOOK_MS);
      continue;
    }
    await rm(path, { force: true });
    const where = rival[1] === HOST ? "" : " on another machine";
    throw new InputError(
      `Another run (process ${rival[2]}${where}) is using ${dir}. Wait for it, stop it, or choose another --out.`,
    );
  }
  const heartbeat = setInterval(() => utimes(path, new Date(), new Date()).catch(() => undefined), HEARTBEAT_MS);
  heartbeat.unref();
  return async () => {
    clearInterval(heartbeat);
    await rm(path, { force: true });
  };
}
