// An LMDB folder with a format version. A commit is atomic, outlives a killed process and is seen by other processes.
import { statSync } from "node:fs";
import { join } from "node:path";
import type { RootDatabase } from "lmdb";
import { InputError, messageOf, StoppedError } from "../support/errors.js";

const FORMAT_VERSION = 1;
const FORMAT_KEY = "format";
/** LMDB may leave its last few pages unwritten, if they are free. */
const UNWRITTEN_PAGES = 8;

export interface Database {
  get<T>(key: string): T | undefined;
  /** Up to `limit` values whose keys start with `prefix`, in the order of their keys. */
  values<T>(prefix: string, limit?: number): Iterable<T>;
  /** Replaces a value in one step that no other process can come between. Undefined from `change` keeps it. */
  update<T>(key: string, change: (value: T | undefined) => T | undefined): Promise<T | undefined>;
  close(): Promise<void>;
}

function fileSize(dir: string): number {
  try {
    return statSync(join(dir, "data.mdb")).size;
  } catch {
    return 0;
  }
}

export const databaseExists = (dir: string): boolean => fileSize(dir) > 0;

/** `what` names it in messages: "reply store". */
export async function openDatabase(dir: string, what: string, readOnly = false): Promise<Database> {
  const [{ open }, { Packr }] = await Promise.all([import("lmdb"), import("msgpackr")]);
  const packr = new Packr({ moreTypes: true, useRecords: false });
  const damaged = (): Error =>
    new InputError(`The ${what} in ${dir} is damaged. Restore it from a copy, or move it away to start afresh.`);
  let root: RootDatabase<Buffer, string>;
  try {
    // Without `noSubdir`, a folder with a dot in its name would be taken for a file.
    // With `eventTurnBatching`, a failed commit rejects a promise that nobody holds, which ends the process.
    root = open({ path: dir, noSubdir: false, eventTurnBatching: false, encoding: "binary", readOnly });
  } catch (error) {
    if (messageOf(error).includes("MDB_INVALID")) throw damaged();
    throw new InputError(`Cannot open the ${what} in ${dir}: ${messageOf(error)}`);
  }
  // Reading past the end of a half-copied file would kill the process with a bus error.
  const { lastPageNumber, pageSize } = root.getStats() as { lastPageNumber: number; pageSize: number };
  if (fileSize(dir) < (lastPageNumber - UNWRITTEN_PAGES) * pageSize) {
    await root.close();
    throw damaged();
  }

  const get = <T>(key: string): T | undefined => {
    // The buffer is reused by the next read. Nothing stored here is binary, so nothing unpacked points into it.
    const bytes = root.getBinaryFast(key);
    return bytes && packr.unpack(bytes, bytes.length);
  };
  let hasFailed = false;
  const database: Database = {
    get,
    values: (prefix, limit) =>
      root.getRange({ start: prefix, end: `${prefix}\uffff`, limit }).map(({ value }) => packr.unpack(value)),
    update: <T>(key: string, change: (value: T | undefined) => T | undefined) =>
      root
        .transaction(() => {
          const old = get<T>(key);
          const value = change(old);
          if (value !== undefined) root.putSync(key, packr.pack(value));
          return value ?? old;
        })
        .catch(async (error: Error & { commitError?: Promise<never> }) => {
          hasFailed = true;
          const cause = messageOf((await error.commitError?.catch((reason: unknown) => reason)) ?? error);
          throw new StoppedError(`Cannot write to the ${what} in ${dir}: ${cause}. Is the disk full?`);
        }),
    // After a failed commit, closing would wait for a flush that never comes.
    close: async () => (hasFailed ? undefined : root.close()),
  };

  let format = get<number>(FORMAT_KEY);
  if (format === undefined && !readOnly)
    format = await database.update<number>(FORMAT_KEY, (old) => old ?? FORMAT_VERSION);
  if (format !== undefined && format !== FORMAT_VERSION) {
    await root.close();
    throw new InputError(`The ${what} in ${dir} has format ${format}, from a newer deme. Upgrade to use it.`);
  }
  return database;
}
