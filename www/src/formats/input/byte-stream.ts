import { InputError } from "../../model/errors.ts";
import { createLimitError, MAX_TEXT_BYTES } from "../dataset/limits.ts";
import type { SourceFile } from "./source-file.ts";

/** Bounds the size to which one chunk of a gzip file can inflate. */
const MAX_CHUNK_BYTES = 1 << 18;
/** Node stores strings of this size outside the heap. Smaller ones inflate V8's young generation. */
const MIN_BLOCK_BYTES = 1 << 20;
const HEAD_BYTES = 512;
const LINE_FEED = 10;

type Chunks = AsyncIterable<Uint8Array>;

/** A file's bytes, decompressed if it is gzipped. */
export interface ByteStream {
  /** The first bytes, which `chunks` also yields. */
  head: Uint8Array;
  chunks: Chunks;
  /** The fraction of the file consumed so far, from 0 to 1. */
  getProgress(): number;
}

export async function openByteStream(
  file: SourceFile,
  onProgress?: (getProgress: number) => void,
): Promise<ByteStream> {
  let consumedBytes = 0;
  const getProgress = () => Math.min(1, consumedBytes / (file.size || 1));
  async function* splitChunks() {
    for await (const chunk of file.readChunks()) {
      for (let start = 0; start < chunk.length; start += MAX_CHUNK_BYTES) {
        const subchunk = chunk.subarray(start, start + MAX_CHUNK_BYTES);
        consumedBytes += subchunk.length;
        yield subchunk;
        onProgress?.(getProgress());
      }
    }
  }
  const raw = await peekHead(splitChunks());
  const isGzipped = raw.head[0] === 0x1f && raw.head[1] === 0x8b;
  return { ...(isGzipped ? await peekHead(decompressChunks(file, raw.chunks)) : raw), getProgress };
}

async function peekHead(source: AsyncGenerator<Uint8Array>) {
  const bufferedChunks: Uint8Array[] = [];
  const head: number[] = [];
  while (head.length < HEAD_BYTES) {
    const next = await source.next();
    if (next.done) break;
    bufferedChunks.push(next.value);
    head.push(...next.value.subarray(0, HEAD_BYTES));
  }
  async function* readChunks() {
    try {
      yield* bufferedChunks;
      yield* source;
    } finally {
      await source.return(undefined);
    }
  }
  return { head: Uint8Array.from(head), chunks: readChunks() };
}

async function* decompressChunks(file: SourceFile, chunks: Chunks): AsyncGenerator<Uint8Array> {
  try {
    yield* file.gunzip?.(chunks) ?? gunzipChunks(chunks);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError({
      found: "The gzip data are damaged or cut short.",
      fix: "Copy or download the file again.",
    });
  }
}

/** DecompressionStream stops at the second gzip member, and a bgzipped file has thousands. */
async function* gunzipChunks(chunks: Chunks): AsyncGenerator<Uint8Array> {
  const { Gunzip } = await import("fflate");
  const inflated: Uint8Array[] = [];
  const stream = new Gunzip((chunk) => inflated.push(chunk));
  let previousChunk: Uint8Array | undefined;
  for await (const chunk of chunks) {
    if (previousChunk) stream.push(previousChunk);
    yield* inflated.splice(0);
    previousChunk = chunk;
  }
  if (previousChunk) stream.push(previousChunk, true);
  yield* inflated;
}

function checkTextSize(byteCount: number): void {
  if (byteCount <= MAX_TEXT_BYTES) return;
  const limit = `${MAX_TEXT_BYTES / 1e6} MB, unpacked, for formats other than VCF`;
  throw createLimitError(limit, "Export fewer loci, or export a VCF.");
}

export async function readAllBytes(bytes: ByteStream): Promise<Uint8Array<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  let byteCount = 0;
  for await (const chunk of bytes.chunks) {
    chunks.push(chunk);
    byteCount += chunk.length;
    checkTextSize(byteCount);
  }
  const result = new Uint8Array(byteCount);
  let offset = 0;
  for (const chunk of chunks) {
    result.set(chunk, offset);
    offset += chunk.length;
  }
  return result;
}

/**
 * The file's text in blocks, all but the last of which end in a line feed. UTF-8 is decoded block
 * by block, so that the file is never in memory as both bytes and text.
 */
export async function readTextBlocks(bytes: ByteStream, encoding?: string): Promise<string[]> {
  let decoder = createDecoder(bytes, encoding);
  if (decoder.encoding !== "utf-8") return [decoder.decode(await readAllBytes(bytes))];
  const blocks: string[] = [];
  let buffer = new Uint8Array(MIN_BLOCK_BYTES + 2 * MAX_CHUNK_BYTES);
  let bufferedCount = 0;
  let byteCount = 0;
  for await (const chunk of bytes.chunks) {
    byteCount += chunk.length;
    checkTextSize(byteCount);
    if (bufferedCount + chunk.length > buffer.length) {
      buffer = new Uint8Array(buffer.buffer.transfer(2 * buffer.length));
    }
    buffer.set(chunk, bufferedCount);
    const lineFeedIndex = chunk.lastIndexOf(LINE_FEED);
    const blockEnd = bufferedCount + lineFeedIndex + 1;
    bufferedCount += chunk.length;
    if (lineFeedIndex < 0 || blockEnd < MIN_BLOCK_BYTES) continue;
    blocks.push(decoder.decode(buffer.subarray(0, blockEnd)));
    buffer.copyWithin(0, blockEnd, bufferedCount);
    bufferedCount -= blockEnd;
    // Only the first block can start with a byte-order mark.
    decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  }
  blocks.push(decoder.decode(buffer.subarray(0, bufferedCount)));
  return blocks;
}

const BYTE_ORDER_MARKS: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };

export function createDecoder({ head }: ByteStream, encoding?: string): TextDecoder {
  try {
    return new TextDecoder(encoding ?? BYTE_ORDER_MARKS[`${head[0]},${head[1]}`]);
  } catch {
    throw new InputError({
      found: `There is no encoding called ${encoding}.`,
      fix: "Use a name such as utf-8, windows-1252 or macintosh.",
    });
  }
}
