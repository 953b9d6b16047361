// The engine's bindings. Their types are generated from the Rust ones at each build.

import {
  createPool,
  getDefaultRecipe,
  initSync,
  joinPool,
  listDefaultJobs,
  setMemoryGranted,
} from "../../generated/homewater.js";
import { createOutOfMemoryError } from "../model/errors.ts";
import type { DefaultSettings } from "../model/request.ts";

export * from "../../generated/homewater.js";

/** Callbacks that the engine invokes, on any of its threads. */
export interface Host {
  onProgress(stage: string, fraction: number): void;
  onPanic(message: string): void;
  onOutOfMemory(): void;
}

/** The engine's code and memory, which all of its threads share. */
export interface SharedEngine {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
}

const PAGES_PER_MIB = 16;
const INITIAL_MIB = 8;

/** Some systems reserve a shared memory's whole maximum at once, and refuse a large one. */
function createMemory(host: Host): { memory: WebAssembly.Memory; mib: number } {
  for (let mib = 4096; mib >= 32; mib /= 2) {
    try {
      const [initial, maximum] = [INITIAL_MIB * PAGES_PER_MIB, mib * PAGES_PER_MIB];
      return { memory: new WebAssembly.Memory({ initial, maximum, shared: true }), mib };
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
  }
  host.onOutOfMemory();
  throw createOutOfMemoryError();
}

function instantiateEngine(engine: SharedEngine, host: Host): void {
  Object.assign(globalThis, { homewaterHost: host });
  initSync(engine);
}

/** Starts the engine with this thread as the one that runs jobs. Pass the result to `joinEngine`. */
export function startEngine(
  module: WebAssembly.Module,
  host: Host,
  threadCount: number,
): SharedEngine {
  const { memory, mib } = createMemory(host);
  instantiateEngine({ module, memory }, host);
  setMemoryGranted(mib * 2 ** 20);
  createPool(threadCount);
  return { module, memory };
}

/** Runs this worker as a thread of the engine's pool. Never returns. */
export function joinEngine(engine: SharedEngine, host: Host): void {
  instantiateEngine(engine, host);
  joinPool();
}

export const getDefaultSettings = () =>
  ({
    ...Object.fromEntries(listDefaultJobs().map(({ analysis, settings }) => [analysis, settings])),
    simulate: getDefaultRecipe(),
  }) as DefaultSettings;
