// The messages between the page and its workers, other than Comlink's calls.
import type { SharedEngine } from "../engine/wasm.ts";

/** The first message to a worker, which selects its role. */
export type WorkerRole =
  { kind: "engine" | "archive"; port: MessagePort } | { kind: "pool"; engine: SharedEngine };

export type EngineEvent =
  { kind: "progress"; stage: string; fraction: number } | { kind: "partial"; reportJson: Blob };

export type WorkerMessage =
  | EngineEvent
  /** The worker holds the lock `lockName` until it terminates. */
  | { kind: "liveness-lock"; lockName: string }
  | { kind: "read-blob"; blob: Blob; port: MessagePort }
  | { kind: "panic"; message: string }
  | { kind: "out-of-memory" };

export const postToPage = (message: WorkerMessage, transfer: Transferable[] = []) =>
  self.postMessage(message, { transfer });
