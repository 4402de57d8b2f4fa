// Reads the kernels that the build compiled.
import { readFileSync } from "node:fs";
import { codeOf, DemeError } from "../../support/errors.js";
import { packagePath } from "../../support/package.js";

export function compiledKernel(name: "kernel" | "network" | "paths"): WebAssembly.Module {
  try {
    return new WebAssembly.Module(readFileSync(packagePath(`dist/assets/${name}.wasm`)));
  } catch (error) {
    throw codeOf(error) === "ENOENT" ? new DemeError("The kernel is not built: run `npm run build`.") : error;
  }
}

const PAGE = 65_536;

/** The memory as doubles, grown to hold `length` of them. */
export function reserve(memory: WebAssembly.Memory, length: number): Float64Array {
  const missing = 8 * length - memory.buffer.byteLength;
  if (missing > 0) memory.grow(Math.ceil(missing / PAGE));
  return new Float64Array(memory.buffer);
}

/** A function for each instruction set that this processor has: see native/addon.c. */
type Addon = Record<string, (heap: Float64Array, ...numbers: number[]) => void>;

/** Nothing where it was not built, or was built for another system and does not load on this one. */
export function nativeKernel(): Addon | undefined {
  const addon = { exports: {} };
  try {
    process.dlopen(addon, packagePath(`dist/assets/kernel-${process.platform}-${process.arch}.node`));
    return addon.exports;
  } catch {
    return undefined;
  }
}
