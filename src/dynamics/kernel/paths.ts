// The loops of assembly/paths/, with memory to work in.
import { compiledKernel, reserve } from "./load.js";

type PathLoop<Result> = (...addressesAndCounts: number[]) => Result;
type Loops = { memory: WebAssembly.Memory; quantile: PathLoop<number> } & Record<
  "pairMeans" | "transpose" | "addColumns" | "raisePeaks" | "resetHints" | "findEnds" | "keepTails",
  PathLoop<void>
>;

let compiled: WebAssembly.Module | undefined;

/** Each has memory of its own, which is handed out from the start and only grows. */
export class PathKernel {
  readonly loops: Loops;
  /** The whole memory. It is replaced when that grows. */
  doubles: Float64Array = new Float64Array();
  /** How many doubles are handed out. */
  used = 0;

  constructor() {
    compiled ??= compiledKernel("paths");
    this.loops = new WebAssembly.Instance(compiled).exports as unknown as Loops;
  }

  /** Gives the place of `length` doubles, which hold whatever was there before. */
  allocate(length: number): number {
    const first = this.used;
    this.used += length + (length & 1);
    if (this.used > this.doubles.length) this.doubles = reserve(this.loops.memory, this.used);
    return first;
  }
}

let own: PathKernel | undefined;

/** The thread's one, since each WebAssembly memory takes gigabytes of address space. Callers put `used` back when they are done. */
export function threadKernel(): PathKernel {
  own ??= new PathKernel();
  return own;
}
