// A comparison with peers is bench/peers/NAME.peer.ts, whose default export is a `Comparison`, beside a Python script.

/** Runs a script of this folder on one thread. It reads `input` as JSON and prints JSON: see exchange.py. */
export type Python = <Output>(script: string, input: unknown) => Output;

/** The same work done by deme and by one peer, to the same accuracy. */
export interface Row {
  work: string;
  peer: string;
  /** For the whole work, scaled up if only a part was timed. */
  peerSeconds: number;
  demeSeconds: number;
  /** How many times as fast deme should be. A row that only informs has none. */
  target?: number;
  /** What was scaled up from a subset, and what accuracy each side reached. */
  note?: string;
}

/** Throws if the two sides' results disagree. */
export type Comparison = (python: Python) => Row[] | Promise<Row[]>;
