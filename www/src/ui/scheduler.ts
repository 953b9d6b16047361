// Long work on the page's thread, divided into time slices so that the page stays responsive.
import { stringifyChunked } from "@discoveryjs/json-ext";

const TIME_SLICE_MS = 30;
const JSON_CHUNK_LENGTH = 1 << 18;

/** Uses a message and not a timer, which a hidden tab would throttle. */
const yieldToEventLoop = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(null);
  });

export async function mapInTimeSlices<T, U>(
  items: Iterable<T>,
  transform: (item: T) => U,
  signal?: AbortSignal,
): Promise<U[]> {
  const results: U[] = [];
  let sliceStartMs = performance.now();
  for (const item of items) {
    signal?.throwIfAborted();
    results.push(transform(item));
    if (performance.now() - sliceStartMs < TIME_SLICE_MS) continue;
    await yieldToEventLoop();
    sliceStartMs = performance.now();
  }
  return results;
}

export const createBlobInTimeSlices = async (chunks: Iterable<string>, signal?: AbortSignal) =>
  new Blob(await mapInTimeSlices(chunks, (chunk) => new Blob([chunk]), signal));

export const stringifyInTimeSlices = (value: object, signal?: AbortSignal) =>
  createBlobInTimeSlices(stringifyChunked(value, { highWaterMark: JSON_CHUNK_LENGTH }), signal);

export async function encodeBase64(blob: Blob): Promise<Blob> {
  const parts: Blob[] = [];
  // A multiple of 3 bytes, so that no part but the last is padded.
  const chunkBytes = 3 << 20;
  for (let start = 0; start < blob.size; start += chunkBytes) {
    const reader = new FileReader();
    reader.readAsDataURL(blob.slice(start, start + chunkBytes));
    await new Promise((resolve, reject) =>
      Object.assign(reader, { onload: resolve, onerror: reject }),
    );
    parts.push(new Blob([`${reader.result}`.split(",")[1]]));
  }
  return new Blob(parts);
}
