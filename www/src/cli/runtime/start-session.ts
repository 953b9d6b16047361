import { join } from "node:path";
import { SHARE_ENV, Worker } from "node:worker_threads";
import { ANALYSES } from "../../analyses/registry.ts";
import { AnalysisSession } from "../../engine/session.ts";
import { startEngine } from "../../engine/wasm.ts";
import { engineModule } from "./engine-module.ts";
import { host } from "./host.ts";

/** Returns without waiting for the pool's other threads, which start while the files are read. */
export async function startSession(threadCount: number): Promise<AnalysisSession> {
  const workerData = startEngine(await engineModule, host, threadCount);
  for (let thread = 1; thread < threadCount; thread++)
    new Worker(join(__dirname, "pool-thread.js"), { workerData, env: SHARE_ENV }).unref();
  return new AnalysisSession({ analyses: ANALYSES, threadCount, onProgress: host.onProgress });
}
