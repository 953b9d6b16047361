/** An input file, independent of its storage. `readChunks` may be called more than once. */
export interface SourceFile {
  name: string;
  size: number;
  readChunks(): AsyncIterable<Uint8Array>;
  /** A faster, native decompressor of multi-member gzip, if the platform has one. */
  gunzip?(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array>;
}
