// Compiles the replicator's kernel from AssemblyScript to dist/assets/kernel.wasm, unless that is up to date.
import { mkdirSync, readdirSync, renameSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
const source = "src/dynamics/kernel/assembly";
const target = "dist/assets/kernel.wasm";

const changed = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const inputs = ["scripts/assets/kernel.mjs", ...readdirSync(source).map((file) => `${source}/${file}`)];

if (Math.max(...inputs.map(changed)) >= changed(target)) {
  const { main } = await import("assemblyscript/asc");
  const draft = `${target}.${process.pid}.wasm`;
  mkdirSync("dist/assets", { recursive: true });
  const flags = ["-O3", "--enable", "simd", "--runtime", "stub", "--noAssert", "--use", "abort="];
  // It warns that JavaScript could not call functions on vectors, which only the kernel itself does.
  flags.push("--disableWarning", "112");
  const { error } = await main([`${source}/index.ts`, "--outFile", draft, ...flags], { stderr: process.stderr });
  if (error) throw error;
  renameSync(draft, target);
}
