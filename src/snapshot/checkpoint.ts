import { encodeChunk, pack, readFrames, unpack } from "./chunk.js";
import { writeAtomically } from "./disk.js";

/** Saves how far one long point has come. `basis` names the evidence that it rests on. */
export function writeCheckpoint(path: string, basis: string, state: unknown): Promise<void> {
  return writeAtomically(path, encodeChunk(pack(basis), pack(state)));
}

/** The saved state, unless there is none or it rests on other evidence. */
export async function readCheckpoint<State>(path: string, basis: string): Promise<State | undefined> {
  const frames = await readFrames(path, 2);
  return frames && unpack<string>(frames[0]) === basis ? unpack<State>(frames[1]) : undefined;
}
