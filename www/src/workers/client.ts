// The page's side of the engine: it starts the workers, and replaces them if they fail.
import type { Remote } from "comlink";
import gzippedWasmUrl from "../../generated/homewater_bg.wasm.gz?inline";
import { createCancellation, isCancellation, UserError } from "../model/errors.ts";
import type { EngineTasks } from "./engine-tasks.ts";
import { type EngineListener, WorkerGroup } from "./worker-group.ts";

const MAX_THREADS = 32;
/** The time that a job has to react to the cancel flag before its workers are terminated. */
const CANCEL_TIMEOUT_MS = 300;

export type Engine = Remote<EngineTasks> & { session: Remote<EngineTasks["session"]> };

export const threadCount =
  crossOriginIsolated && typeof SharedArrayBuffer === "function"
    ? Math.min(navigator.hardwareConcurrency || 1, MAX_THREADS)
    : 1;

/** The worker that runs jobs, and the other threads of its pool. */
class EngineWorkerPool extends WorkerGroup {
  readonly engine = this.startApiWorker<EngineTasks>("engine") as Engine;
  private cancelFlag?: Uint8Array;

  readonly ready = this.engine.startSession(gzippedWasmUrl, threadCount).then(
    (shared) => {
      if (!shared || this.isTerminated) return;
      const { engine, cancelFlagAddress } = shared;
      this.cancelFlag = new Uint8Array(engine.memory.buffer, cancelFlagAddress, 1);
      for (let thread = 1; thread < threadCount; thread++)
        this.spawnWorker({ kind: "pool", engine });
    },
    (error: Error) => this.terminate(error),
  );

  /** Returns false if there is no shared memory, and so no flag. */
  setCancelFlag(value: 0 | 1): boolean {
    if (this.cancelFlag) Atomics.store(this.cancelFlag, 0, value);
    return this.cancelFlag !== undefined;
  }

  override terminate(reason: Error): void {
    // A busy worker runs for seconds after `Worker.terminate`, unless it reads the flag.
    this.setCancelFlag(1);
    super.terminate(reason);
  }
}

/** Runs tasks on the engine, one at a time. */
export class EngineClient {
  /** The files' bytes by checksum. The page owns them, so the workers are disposable. */
  readonly contents = new Map<string, Blob>();
  private pool?: EngineWorkerPool;
  private queue: Promise<unknown> = Promise.resolve();
  private cancelCount = 0;
  private prefetchedSeed?: number;
  private cancelCurrentTask?: () => void;

  constructor(private readonly listener: EngineListener) {}

  call<T>(task: (engine: Engine) => Promise<T>): Promise<T> {
    const cancelCountAtCall = this.cancelCount;
    const throwIfCancelled = () => {
      if (this.cancelCount !== cancelCountAtCall) throw createCancellation();
    };
    const result = this.queue.then(async () => {
      throwIfCancelled();
      const value = await this.runTask(task);
      throwIfCancelled();
      return value;
    });
    this.queue = result.catch(() => {});
    return result;
  }

  /** Uses a seed that was fetched before the latest task, so that it need not wait for a job. */
  async generateSeed(): Promise<number> {
    const seed = this.prefetchedSeed;
    this.prefetchedSeed = undefined;
    return seed ?? this.call((engine) => engine.generateSeed());
  }

  /** Rejects the running task and all queued ones. */
  cancel(): void {
    this.cancelCount++;
    this.cancelCurrentTask?.();
  }

  private async runTask<T>(task: (engine: Engine) => Promise<T>): Promise<T> {
    if (!this.pool || this.pool.isTerminated) this.pool = new EngineWorkerPool(this.listener);
    const { pool } = this;
    let timer: number | undefined;
    this.cancelCurrentTask = () => {
      timer ??= window.setTimeout(
        () => pool.terminate(createCancellation()),
        pool.setCancelFlag(1) ? CANCEL_TIMEOUT_MS : CANCEL_TIMEOUT_MS / 3,
      );
    };
    const runWhenReady = async () => {
      await pool.ready;
      this.prefetchedSeed ??= await pool.engine.generateSeed();
      await pool.engine.addFileContents(this.contents);
      return task(pool.engine);
    };
    try {
      return await pool.raceTermination(runWhenReady());
    } catch (error) {
      // After a bug, the engine's memory may be inconsistent.
      if (!(error instanceof UserError || isCancellation(error))) pool.terminate(error as Error);
      throw error;
    } finally {
      clearTimeout(timer);
      this.cancelCurrentTask = undefined;
      if (!pool.isTerminated) pool.setCancelFlag(0);
    }
  }
}
