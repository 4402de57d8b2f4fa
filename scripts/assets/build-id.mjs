// Names this build by its source, so that two machines can tell whether they run the same code.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";

const files = readdirSync("src", { recursive: true })
  .map((name) => name.replaceAll("\\", "/"))
  .filter((name) => name.endsWith(".ts"))
  .sort();
const hash = createHash("sha256");
// A checkout with Windows line ends is the same build.
for (const name of files) hash.update(`${name}\0${readFileSync(`src/${name}`, "utf8").replaceAll("\r\n", "\n")}\0`);
writeFileSync(`dist/assets/build-id.${process.pid}`, hash.digest("hex").slice(0, 12));
renameSync(`dist/assets/build-id.${process.pid}`, "dist/assets/build-id");
