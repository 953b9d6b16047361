// The API of the worker that runs jobs.
import { base64 } from "@scure/base";
import { ANALYSES } from "../analyses/registry.ts";
import { AnalysisSession } from "../engine/session.ts";
import { findExample, simulateFiles } from "../engine/simulate-files.ts";
import {
  forcePanic,
  generateSeed,
  getCancelFlagAddress,
  getDefaultSettings,
  type Host,
  listExamples,
  startEngine,
} from "../engine/wasm.ts";
import type { Recipe } from "../model/engine-types.ts";
import type { RunRequest } from "../model/request.ts";
import { readBlobChunks } from "../project/zip.ts";
import { toJsonBlob } from "./json-blob.ts";
import { postToPage } from "./messages.ts";
import { hashAndCopyFile, openSavedWork } from "./open-files.ts";

export const host: Host = {
  onProgress: (stage, fraction) => postToPage({ kind: "progress", stage, fraction }),
  onPanic: (message) => postToPage({ kind: "panic", message }),
  onOutOfMemory: () => postToPage({ kind: "out-of-memory" }),
};

const toTextBlob = (chunks: Iterable<string>) =>
  new Blob(Array.from(chunks, (text) => new Blob([text])));

export const engineTasks = {
  /** Set by `startSession`, which the client calls first. */
  session: undefined as unknown as AnalysisSession,

  /** Returns what the pool's other workers need, if `threadCount` exceeds 1. */
  async startSession(gzippedWasmUrl: string, threadCount: number) {
    const gzippedWasm = base64.decode(gzippedWasmUrl.split(",")[1]) as Uint8Array<ArrayBuffer>;
    const wasm = new Response(gzippedWasm).body?.pipeThrough(new DecompressionStream("gzip"));
    const module = await WebAssembly.compile(await new Response(wasm).arrayBuffer());
    const engine = startEngine(module, host, threadCount);
    const { onProgress } = host;
    engineTasks.session = new AnalysisSession({ analyses: ANALYSES, threadCount, onProgress });
    return threadCount > 1 ? { engine, cancelFlagAddress: getCancelFlagAddress() } : undefined;
  },

  addFileContents(contents: ReadonlyMap<string, Blob>) {
    for (const [checksum, blob] of contents) {
      engineTasks.session.files.addContents(checksum, {
        size: blob.size,
        readChunks: () => readBlobChunks(blob),
      });
    }
  },

  // These two need no engine. They run here so that newer input cancels them, as it does a job.
  hashAndCopyFile: (file: Blob) =>
    hashAndCopyFile(file, (fraction) => host.onProgress("Opening", fraction)),
  openSavedWork,

  /** Returns the report's JSON. */
  async runJob(request: RunRequest): Promise<Blob> {
    const postPartial = (report: object) =>
      postToPage({ kind: "partial", reportJson: toJsonBlob(report) });
    return toJsonBlob(await engineTasks.session.runJob(request, postPartial));
  },

  async regroupMixture(...args: Parameters<AnalysisSession["regroupMixture"]>) {
    const result = await engineTasks.session.regroupMixture(...args);
    return result && toJsonBlob(result);
  },

  async convertDataset(...args: Parameters<AnalysisSession["convertDataset"]>) {
    const { chunks, warnings } = await engineTasks.session.convertDataset(...args);
    return { blob: toTextBlob(chunks), warnings };
  },

  simulateFiles(recipe: Recipe, seed: number) {
    const { files, ...rest } = simulateFiles(recipe, seed);
    return {
      ...rest,
      files: files.map(({ chunks, ...file }) => ({ ...file, blob: toTextBlob(chunks) })),
    };
  },

  getCatalogue: () => ({ defaults: getDefaultSettings(), examples: listExamples() }),
  findExample,
  generateSeed,
  forcePanic,
};

export type EngineTasks = typeof engineTasks;
