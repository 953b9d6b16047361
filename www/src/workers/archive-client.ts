import { type Remote, releaseProxy } from "comlink";
import { createCancellation } from "../model/errors.ts";
import type { ArchiveTasks } from "./archive-tasks.ts";
import { WorkerGroup } from "./worker-group.ts";

/** Runs `task` on a new worker, so that it does not wait for a running job. */
export async function runArchiveTask<T>(
  task: (archive: Remote<ArchiveTasks>) => Promise<T>,
  signal: AbortSignal,
): Promise<T> {
  signal.throwIfAborted();
  const group = new WorkerGroup();
  const archive = group.startApiWorker<ArchiveTasks>("archive");
  const terminate = () => group.terminate(createCancellation());
  signal.addEventListener("abort", terminate);
  try {
    return await group.raceTermination(task(archive));
  } finally {
    signal.removeEventListener("abort", terminate);
    // This reference also keeps the proxy alive: Comlink closes the port of a collected one.
    archive[releaseProxy]();
    terminate();
  }
}
