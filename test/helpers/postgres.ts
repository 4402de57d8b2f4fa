// A PostgreSQL server of the tests' own, on loopback, in a folder that is removed afterwards.
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { freePort } from "./ports.js";

const DEBIAN = "/usr/lib/postgresql";
export const PASSWORD = "s3cret-word";

function program(name) {
  if (!existsSync(DEBIAN)) return name;
  return join(DEBIAN, String(Math.max(...readdirSync(DEBIAN).map(Number))), "bin", name);
}

export async function startPostgres() {
  const dir = mkdtempSync(join(tmpdir(), "deme-postgres-"));
  // PostgreSQL refuses to run as root.
  const id = (flag) => Number(execFileSync("id", [flag, "nobody"]));
  const user = process.getuid() === 0 ? { uid: id("-u"), gid: id("-g") } : {};
  const [data, passwordFile] = [join(dir, "data"), join(dir, "password")];
  writeFileSync(passwordFile, PASSWORD);
  if (user.uid) for (const path of [dir, passwordFile]) chownSync(path, user.uid, user.gid);
  const setup = [
    "-D",
    data,
    "-U",
    "deme",
    "-A",
    "scram-sha-256",
    "--pwfile",
    passwordFile,
    "-E",
    "UTF8",
    "--no-locale",
    "--no-sync",
  ];
  await promisify(execFile)(program("initdb"), setup, { ...user, cwd: dir });
  const port = await freePort();
  const server = spawn(program("postgres"), ["-D", data, "-h", "127.0.0.1", "-p", port, "-k", "", "-F"], {
    ...user,
    cwd: dir,
  });
  const exited = once(server, "exit");
  let log = "";
  await new Promise((ready, failed) => {
    server.stderr.on("data", (text) => {
      log += text;
      if (log.includes("ready to accept connections")) ready();
    });
    exited.then(() => failed(new Error(`PostgreSQL did not start: ${log}`)));
  });
  const url = `postgres://deme:${PASSWORD}@127.0.0.1:${port}/postgres`;
  return {
    url,
    /** The rows of a query, as psql gives them. */
    async psql(query) {
      const asJson = `SELECT coalesce(json_agg(q), '[]') FROM (${query}) q`;
      return JSON.parse((await promisify(execFile)(program("psql"), ["-XAt", "-c", asJson, url])).stdout);
    },
    async stop() {
      server.kill("SIGINT");
      await exited;
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
