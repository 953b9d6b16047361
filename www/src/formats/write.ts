import type { Dataset } from "../model/dataset.ts";
import { writeGenalex } from "./writers/genalex.ts";
import { writeGenepop } from "./writers/genepop.ts";
import { writeRubias } from "./writers/rubias.ts";
import { writeStructure } from "./writers/structure.ts";

export const WRITERS = {
  genepop: { label: "Genepop", extension: "gen", write: writeGenepop },
  rubias: { label: "rubias", extension: "csv", write: writeRubias },
  structure: { label: "STRUCTURE", extension: "str", write: writeStructure },
  genalex: { label: "GenAlEx", extension: "csv", write: writeGenalex },
};

export type WriteFormat = keyof typeof WRITERS;

export interface WrittenFile {
  /** The file's text in lazily generated chunks, since it may exceed the maximum string length. */
  chunks: Iterable<string>;
  /** What had to be recoded, renamed or reordered to fit the format. */
  warnings: string[];
}

const CHUNK_LENGTH = 1 << 18;

export function writeDataset(dataset: Dataset, format: WriteFormat): WrittenFile {
  const warnings: string[] = [];
  return { chunks: joinIntoChunks(WRITERS[format].write(dataset, warnings)), warnings };
}

export function* joinIntoChunks(lines: Iterable<string>): Generator<string> {
  let chunk = "";
  for (const line of lines) {
    chunk += `${line}\n`;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}
