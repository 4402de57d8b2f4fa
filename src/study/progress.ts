/** How far one stage of a run has come. `done` may hold a fraction of the unit under way. */
export interface Progress {
  stage: string;
  unit: string;
  done: number;
  total: number;
}

/** How a run tells its caller what is happening. */
export interface Listener {
  progress(progress: Progress): void;
  warn(message: string): void;
}
