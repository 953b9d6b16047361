import { isCancellation, UserError } from "../../model/errors.ts";
import { activeTaskCount, engine, notice, progress } from "../state/store.ts";

let abortController = new AbortController();

export function cancelTasks(): void {
  engine.cancel();
  abortController.abort();
  abortController = new AbortController();
  notice.value = { kind: "info", text: "Cancelled. Your data and settings are as they were." };
}

/** The page's `TaskRunner`. `signal` aborts when the user cancels. */
export async function runTask<T>(
  stage: string,
  task: (signal: AbortSignal) => Promise<T>,
): Promise<T | undefined> {
  progress.value = { stage };
  activeTaskCount.value++;
  try {
    return await task(abortController.signal);
  } catch (error) {
    const text = error instanceof Error ? error.message : `${error}`;
    if (!isCancellation(error))
      notice.value = { kind: error instanceof UserError ? error.kind : "bug", text };
  } finally {
    activeTaskCount.value--;
  }
}

/** Cancels running and queued engine calls and clears the notice, then calls `runTask`. */
export function runExclusiveTask<T>(stage: string, task: () => Promise<T>): Promise<T | undefined> {
  engine.cancel();
  notice.value = undefined;
  return runTask(stage, task);
}

/** Resolves to the value of `result`, or to its `UserError`. Other errors are rethrown. */
export const catchUserError = <T>(result: Promise<T>) =>
  result.catch((error: unknown) => {
    if (error instanceof UserError) return error;
    throw error;
  });
