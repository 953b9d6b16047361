import { Zip, ZipDeflate } from "fflate";

/** Larger files are compressed at the fastest level. */
const FAST_COMPRESSION_MIN_BYTES = 2e6;
const CHUNK_BYTES = 1 << 22;

export async function* readBlobChunks(
  blob: Blob,
  chunkBytes = CHUNK_BYTES,
): AsyncIterable<Uint8Array<ArrayBuffer>> {
  for (let start = 0; start < blob.size; start += chunkBytes)
    yield new Uint8Array(await blob.slice(start, start + chunkBytes).arrayBuffer());
}

/** Holds one uncompressed chunk in memory at a time. */
export async function createZip(files: Iterable<[name: string, contents: Blob]>): Promise<Blob> {
  const parts: Blob[] = [];
  const archive = new Zip((error, chunk) => {
    if (error) throw error;
    parts.push(new Blob([chunk]));
  });
  for (const [name, contents] of files) {
    const entry = new ZipDeflate(name, {
      level: contents.size > FAST_COMPRESSION_MIN_BYTES ? 1 : 6,
    });
    // A fixed date, so that equal contents give equal bytes.
    entry.mtime = new Date(2000, 0);
    archive.add(entry);
    for await (const chunk of readBlobChunks(contents)) entry.push(chunk);
    entry.push(new Uint8Array(), true);
  }
  archive.end();
  return new Blob(parts);
}
