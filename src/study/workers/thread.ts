// The entry point of a worker thread.
import { type Answer, failureOf } from "./runner.js";
import { runTask, type Task } from "./tasks.js";

export default function answer(task: Task): Answer {
  try {
    return { value: runTask(task) };
  } catch (error) {
    return failureOf(error);
  }
}
