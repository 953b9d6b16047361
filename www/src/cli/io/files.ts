import { createHash } from "node:crypto";
import {
  closeSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname } from "node:path";
import type { AnalysisSession } from "../../engine/session.ts";
import { InputError } from "../../model/errors.ts";
import type { InputFile } from "../../model/inputs.ts";

/** Converts a file system error on `path` to an `InputError`. */
function runFileOperation<T>(path: string, participle: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const found =
      code === "ENOENT" ? "There is no such file." : `It cannot be ${participle} (${code}).`;
    throw new InputError({ file: path, found, fix: "Check the path." });
  }
}

export const readBytes = (path: string) => runFileOperation(path, "read", () => readFileSync(path));

export function writeOutput(path: string, contents: string | Uint8Array | Iterable<string>): void {
  const isSingleChunk = typeof contents === "string" || contents instanceof Uint8Array;
  runFileOperation(path, "written", () => {
    mkdirSync(dirname(path), { recursive: true });
    const file = openSync(path, "w");
    for (const chunk of isSingleChunk ? [contents] : contents) writeFileSync(file, chunk);
    closeSync(file);
  });
}

function* readFileChunks(path: string): Iterable<Uint8Array> {
  const file = runFileOperation(path, "read", () => openSync(path, "r"));
  try {
    while (true) {
      const chunk = Buffer.allocUnsafe(1 << 20);
      const length = runFileOperation(path, "read", () => readSync(file, chunk));
      if (length === 0) return;
      yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(file);
  }
}

/** Registers a file with `session` and returns its checksum. `iterateChunks` is called once for each read. */
export function addSource(
  session: AnalysisSession,
  iterateChunks: () => Iterable<Uint8Array>,
): string {
  const hash = createHash("sha256");
  let size = 0;
  for (const chunk of iterateChunks()) {
    hash.update(chunk);
    size += chunk.length;
  }
  const checksum = hash.digest("hex");
  async function* readChunks() {
    yield* iterateChunks();
  }
  session.files.addContents(checksum, { size, readChunks, gunzip });
  return checksum;
}

export function addFile(
  session: AnalysisSession,
  path: string,
  usage: Pick<InputFile, "role"> & Partial<InputFile>,
): InputFile {
  // A pipe can be read only once.
  const pipedChunks = runFileOperation(path, "read", () => statSync(path)).isFile()
    ? undefined
    : [readBytes(path)];
  const checksum = addSource(session, () => pipedChunks ?? readFileChunks(path));
  return { name: basename(path), checksum, options: {}, edits: [], ...usage };
}

async function* gunzip(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const [{ createGunzip }, { pipeline }] = await Promise.all([
    import("node:zlib"),
    import("node:stream"),
  ]);
  // An error destroys the last stream too, so the iteration throws it.
  yield* pipeline(chunks, createGunzip({ chunkSize: 1 << 20 }), () => {});
}
