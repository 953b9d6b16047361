import { writeSync } from "node:fs";
import { isMainThread } from "node:worker_threads";
import type { Host } from "../../engine/wasm.ts";
import { createOutOfMemoryError } from "../../model/errors.ts";
import { EXIT_STATUS } from "./exit-status.ts";

function abortProcess(message: string, exitStatus: number): void {
  writeSync(2, `${message}\n`);
  if (isMainThread) process.exit(exitStatus);
  // On a pool thread `process.exit` ends only that thread, and the main thread is blocked on it.
  process.kill(process.pid, "SIGKILL");
}

export const host: Host = {
  onProgress() {},
  onPanic: (message) =>
    abortProcess(
      `Homewater met a bug of its own. Please report it.\n${message}`,
      EXIT_STATUS.panic,
    ),
  onOutOfMemory: () => abortProcess(createOutOfMemoryError().message, EXIT_STATUS.outOfMemory),
};
