// The loops of assembly/paths/, with memory to work in.
import { compiledKernel, reserve } from "./load.js";

type Loops = Record<
  "pairMeans" | "transpose" | "addColumns" | "resetHints" | "findEnds" | "keepTails",
  PathLoop<void>
> & {
  quantile: PathLoop<number>;
  memory: WebAssembly.Memory;
};
type PathLoop<Result> = (...addressesAndCounts: number[]) => Result;

let compiled: WebAssembly.Module | undefined;

/** Each has memory of its own, which is handed out from the start and only grows. */
export class PathKernel {
  readonly loops: Loops;
  /** The whole memory. It is replaced when that grows. */
  doubles: Float64Array = new Float64Array();
  private used = 0;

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

  /** Takes back all that was allocated. */
  cleared(): this {
    this.used = 0;
    return this;
  }
}
