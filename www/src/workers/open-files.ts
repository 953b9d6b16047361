import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { ANALYSIS_NAMES } from "../analyses/registry.ts";
import { openSavedFile } from "../project/bundle.ts";
import { openFragment } from "../project/link.ts";
import { createDamagedError } from "../project/project.ts";
import { readBlobChunks } from "../project/zip.ts";
import { toJsonBlob } from "./json-blob.ts";

/**
 * Returns a copy, since the file on disk may be overwritten while it is open. The hash is not
 * `crypto.subtle`'s, which a page served over plain HTTP lacks.
 */
export async function hashAndCopyFile(file: Blob, onProgress: (fraction: number) => void) {
  const [hash, copies] = [sha256.create(), [] as Blob[]];
  let bytesRead = 0;
  for await (const chunk of readBlobChunks(file)) {
    hash.update(chunk);
    copies.push(new Blob([chunk]));
    bytesRead += chunk.length;
    onProgress(bytesRead / file.size);
  }
  return { checksum: bytesToHex(hash.digest()), blob: new Blob(copies) };
}

/** `saved` is a project file, a report, or the encoded project of a link. */
export async function openSavedWork(saved: Blob | string) {
  const { project, contents, reports } =
    typeof saved === "string"
      ? openFragment(saved, ANALYSIS_NAMES)
      : openSavedFile(new Uint8Array(await saved.arrayBuffer()), ANALYSIS_NAMES);
  const blobs = new Map<string, Blob>();
  for (const [checksum, bytes] of contents) {
    if (bytesToHex(sha256(bytes)) !== checksum)
      throw createDamagedError("one of its files has been altered");
    blobs.set(checksum, new Blob([bytes]));
  }
  return { project, contents: blobs, reports: reports.map(toJsonBlob) };
}
