// The two forms of the kernel, native/ and assembly/, behind one interface, and the choice between them.
import { InputError } from "../../support/errors.js";
import type { StepPlan } from "../replicator/plain.js";
import type { System } from "../replicator/system.js";
import { compiledKernel, nativeKernel, reserve } from "./load.js";
import { monomialListsOf } from "./monomials.js";

export interface Backend {
  readonly name: string;
  /** Makes room for `doubles` numbers from `queue` on, for tables like this one: a single table, if `shared`. */
  prepare(system: System, shared: boolean, doubles: number): { heap: Float64Array; queue: number };
  /** Follows the orbits in the heap from the one at `queue` on. */
  follow(queue: number, plan: StepPlan): void;
}

interface WasmExports {
  memory: WebAssembly.Memory;
  configure(...layout: number[]): number;
  follow(...call: number[]): void;
}

/** The arguments of `configure` and of `follow` in assembly/. The native kernel takes both at once. */
function layoutOf({ shape, mutation }: System, shared: boolean): number[] {
  const { types, populations, degree, weightCount } = shape;
  const { factorCount, runCount } = monomialListsOf(shape);
  return [types, populations[0].to, degree, weightCount, factorCount, runCount, mutation, Number(shared)];
}

function callOf(lists: number, queue: number, plan: StepPlan): number[] {
  const { tolerance, legs, maxSteps, everyStep } = plan;
  return [8 * lists, 8 * queue, Math.log(tolerance), legs, maxSteps, Number(everyStep)];
}

/** Writes the lists of the system's monomials at `lists`, in a heap that `heapOf` makes long enough. The queue follows. */
function withLists(
  system: System,
  lists: number,
  doubles: number,
  heapOf: (length: number) => Float64Array,
): ReturnType<Backend["prepare"]> {
  const { numbers } = monomialListsOf(system.shape);
  // No orbit may lie at 0, which ends a queue.
  const queue = lists + 1 + Math.floor(numbers.length / 2);
  const heap = heapOf(queue + doubles);
  new Uint32Array(heap.buffer, 8 * lists, numbers.length).set(numbers);
  return { heap, queue };
}

export function wasmBackend(): Backend {
  const kernel = new WebAssembly.Instance(compiledKernel("kernel")).exports as unknown as WasmExports;
  let lists = 0;
  return {
    name: "WebAssembly",
    prepare(system, shared, doubles) {
      lists = kernel.configure(...layoutOf(system, shared)) / 8;
      return withLists(system, lists, doubles, (length) => reserve(kernel.memory, length));
    },
    follow: (queue, plan) => kernel.follow(...callOf(lists, queue, plan)),
  };
}

/** One for each instruction set that this processor has, the widest first. None where the addon is not built. */
export function nativeBackends(): Backend[] {
  return Object.entries(nativeKernel() ?? {}).map(([name, follow]) => {
    let heap = new Float64Array();
    let layout: number[] = [];
    function heapOf(length: number): Float64Array {
      if (heap.length < length) heap = new Float64Array(Math.ceil(1.25 * length));
      return heap;
    }
    return {
      name,
      prepare(system, shared, doubles) {
        layout = layoutOf(system, shared);
        return withLists(system, 0, doubles, heapOf);
      },
      follow: (queue, plan) => follow(heap, ...layout, ...callOf(0, queue, plan)),
    };
  });
}

const chosen = new Map<string, Backend>();

function choose(asked: string): Backend {
  if (asked === "wasm") return wasmBackend();
  if (asked !== "" && asked !== "native") throw new InputError(`DEME_KERNEL must be wasm or native, not "${asked}".`);
  const [widest] = nativeBackends();
  if (widest || asked === "") return widest ?? wasmBackend();
  const cause = nativeKernel()
    ? "this processor has no AVX2"
    : "it was not built for this machine. `npm run build` compiles it on x86-64 Linux or macOS, given a C compiler (cc, or the one in CC)";
  throw new InputError(
    `DEME_KERNEL asks for the native kernel, but ${cause}. Without DEME_KERNEL, WebAssembly gives the same results.`,
  );
}

/** The kernel that DEME_KERNEL names, or else the fastest that runs here. */
export function kernelBackend(): Backend {
  const asked = process.env.DEME_KERNEL ?? "";
  const backend = chosen.get(asked) ?? choose(asked);
  chosen.set(asked, backend);
  return backend;
}
