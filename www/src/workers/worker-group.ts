import { type Remote, wrap } from "comlink";
import { createOutOfMemoryError, InputError, ResourceError } from "../model/errors.ts";
import TaskWorker from "./entry.ts?worker&inline";
import type { EngineEvent, WorkerMessage, WorkerRole } from "./messages.ts";
import "./remote-errors.ts";

export type EngineListener = (event: EngineEvent) => void;

const createUnreadableFileError = () =>
  new InputError({
    found: "The browser could not read a file.",
    fix: "If it is a folder, drop the files in it. If it has moved or changed, drop it again.",
  });

const createWorkerLostError = () =>
  new ResourceError({
    found: "The browser stopped one of Homewater's workers.",
    fix: "Your data are intact, and you can run again.",
  });

/** Workers with one lifetime: if one fails, all are terminated. */
export class WorkerGroup {
  isTerminated = false;
  private readonly termination = Promise.withResolvers<never>();
  private readonly workers: Worker[] = [];

  constructor(private readonly listener?: EngineListener) {
    this.termination.promise.catch(() => {});
  }

  startApiWorker<Api>(kind: "engine" | "archive"): Remote<Api> {
    const { port1, port2 } = new MessageChannel();
    this.spawnWorker({ kind, port: port2 }, [port2]);
    return wrap<Api>(port1);
  }

  /** Settles as `call` does, or rejects with the reason if the group is terminated first. */
  raceTermination<T>(call: Promise<T>): Promise<T> {
    return Promise.race([call, this.termination.promise]);
  }

  terminate(reason: Error): void {
    this.isTerminated = true;
    for (const worker of this.workers) worker.terminate();
    this.termination.reject(reason);
  }

  protected spawnWorker(role: WorkerRole, transfer: Transferable[] = []): void {
    const worker = new TaskWorker();
    worker.onmessage = ({ data }: MessageEvent<WorkerMessage>) => this.handleMessage(data);
    worker.onerror = ({ message }) =>
      this.terminate(message ? new Error(message) : createWorkerLostError());
    worker.postMessage(role, transfer);
    this.workers.push(worker);
  }

  private handleMessage(message: WorkerMessage): void {
    if (message.kind === "liveness-lock") {
      navigator.locks.request(message.lockName, () => this.terminate(createWorkerLostError()));
    } else if (message.kind === "read-blob") {
      message.blob.arrayBuffer().then(
        (bytes) => message.port.postMessage(bytes, [bytes]),
        () => this.terminate(createUnreadableFileError()),
      );
    } else if (message.kind === "panic") this.terminate(new Error(message.message));
    else if (message.kind === "out-of-memory") this.terminate(createOutOfMemoryError());
    else if (!this.isTerminated) this.listener?.(message);
  }
}
