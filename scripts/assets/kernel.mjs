// Compiles the kernels from AssemblyScript to dist/assets/, unless they are up to date.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
const KERNELS = [
  { source: "src/dynamics/kernel/assembly", target: "dist/assets/kernel.wasm", more: [] },
  { source: "src/dynamics/kernel/assembly/paths", target: "dist/assets/paths.wasm", more: [] },
  // Each population brings its own memory.
  {
    source: "src/dynamics/kernel/assembly/network",
    target: "dist/assets/network.wasm",
    more: ["--importMemory", "--disable", "nontrapping-f2i"],
  },
];

const changed = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** TypeScript allows no decorator on a function, so the sources put theirs in a comment. */
function readFile(name, dir) {
  const path = resolve(dir, name);
  return existsSync(path) ? readFileSync(path, "utf8").replace(/^\/\/ @inline/gm, "@inline") : null;
}

for (const { source, target, more } of KERNELS) {
  const shared = ["scripts/assets/kernel.mjs", "src/dynamics/kernel/assembly/vector.ts"];
  const inputs = [...shared, ...readdirSync(source).map((file) => `${source}/${file}`)];
  if (Math.max(...inputs.map(changed)) < changed(target)) continue;
  const { main } = await import("assemblyscript/asc");
  const draft = `${target}.${process.pid}.wasm`;
  mkdirSync("dist/assets", { recursive: true });
  const flags = ["-O3", "--enable", "simd", "--runtime", "stub", "--noAssert", "--use", "abort=", ...more];
  // It warns that JavaScript could not call functions on vectors, which only the kernel itself does.
  flags.push("--disableWarning", "112");
  const { error } = await main([`${source}/index.ts`, "--outFile", draft, ...flags], {
    stderr: process.stderr,
    readFile,
  });
  if (error) throw error;
  renameSync(draft, target);
}
