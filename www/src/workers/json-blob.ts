// A report can hold a million objects, and a structured clone or `JSON.parse` of it would block the
// page for seconds. So it crosses threads and is stored as a JSON blob, which is parsed in chunks.
import { parseChunked } from "@discoveryjs/json-ext";
import { readBlobChunks } from "../project/zip.ts";

/** About 10 ms of parsing. */
const CHUNK_BYTES = 1 << 19;

export const toJsonBlob = (value: object) => new Blob([JSON.stringify(value)]);

/** Each chunk is read asynchronously, so the event loop runs between chunks. */
export const parseJsonBlob = <T>(json: Blob): Promise<T> =>
  parseChunked(readBlobChunks(json, CHUNK_BYTES));
