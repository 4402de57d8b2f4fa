// Joins the modules that a command's thread, a worker thread and the drawing of figures load, and compiles each script
// to bytecode, since Node spends most of a second on finding, reading and parsing them. support/bundle-loader.ts runs
// them. They lie as deep in dist/ as their sources, so their paths to the package hold.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { cachedDataVersionTag, setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "esbuild";
import { bytecodeFileOf } from "../../dist/support/bundle-loader.js";

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
const OUT = "dist/bundle";
/** Libraries that nearly every command loads. The others are loaded when needed, or find files of their own. */
const JOINED = [
  "commander",
  "csv-parse",
  "d3-array",
  "fastest-levenshtein",
  "jstat",
  "lru-cache",
  "ml-matrix",
  "p-queue",
  "seedrandom",
  "tinyglobby",
  "yaml",
  "zod",
];

const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const external = Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !JOINED.includes(name));

/** Code from stored bytecode cannot use `import()`. A module with a `then` stands for the promise of the loader's. */
const importsByLoader = {
  name: "imports-by-loader",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[^.]/ }, ({ kind, path }) =>
      kind === "dynamic-import" && external.some((name) => `${path}/`.startsWith(`${name}/`))
        ? { path, namespace: "package" }
        : undefined,
    );
    onLoad({ filter: /./, namespace: "package" }, ({ path }) => ({
      contents: `export const then = (...settle) => importPackage(${JSON.stringify(path)}).then(...settle);`,
    }));
  },
};

async function join(options) {
  const common = { bundle: true, format: "cjs", platform: "node", write: false, logLevel: "error" };
  const { outputFiles } = await build({ ...common, define: { "import.meta.url": "bundleUrl" }, ...options });
  return outputFiles[0].text;
}

/**
 * The loader reads ASCII without decoding it. esbuild leaves other characters only in comments, regular expressions and
 * raw templates, and those templates that have any make regular expressions too.
 */
function inAscii(code) {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

const files = new Map();

async function addScript(name, options) {
  const code = inAscii(await join({ external, plugins: [importsByLoader], ...options }));
  const hash = createHash("sha256").update(`${cachedDataVersionTag()} ${code}`).digest("hex").slice(0, 16);
  const source = `// ${name}-${hash}\n(function (module, require, bundleUrl, importPackage) { "use strict";\n${code}})`;
  files.set(bytecodeFileOf(source), () => bytecodeOf(source, `${name}.js`));
  files.set(`${name}.js`, source);
}

function bytecodeOf(source, filename) {
  // Otherwise a function is compiled only once it is called.
  setFlagsFromString("--no-lazy");
  const script = new Script(source, { filename });
  setFlagsFromString("--lazy");
  return script.createCachedData();
}

/** A thread starts from CommonJS. Piscina would `require` an ES module, and Node 20 aborts if a thread is ended in that. */
async function addThread(name, entry) {
  await addScript(name, { entryPoints: [entry] });
  const contents = `import { runBundle } from "./dist/support/bundle-loader.js"; export default runBundle("${name}").default;`;
  const banner = { js: '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;' };
  files.set(`${name}.cjs`, await join({ stdin: { contents, resolveDir: "." }, banner }));
}

await Promise.all([
  addThread("command", "dist/cli/thread.js"),
  addThread("worker", "dist/study/workers/thread.js"),
  // linkedom tries to load canvas, and does without it.
  addScript("render", { entryPoints: ["dist/report/render.js"], external: ["canvas"], minify: true }),
]);

mkdirSync(OUT, { recursive: true });
for (const [name, content] of files) {
  const path = `${OUT}/${name}`;
  const isBytecode = typeof content === "function";
  if (existsSync(path) && (isBytecode || readFileSync(path, "utf8") === content)) continue;
  writeFileSync(`${path}.${process.pid}`, isBytecode ? content() : content);
  renameSync(`${path}.${process.pid}`, path);
}
for (const name of readdirSync(OUT)) if (/\.(c?js|bin)$/.test(name) && !files.has(name)) rmSync(`${OUT}/${name}`);
