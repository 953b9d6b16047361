import { NoLociError } from "../model/errors.ts";
import type { ReadOptions } from "../model/read-options.ts";
import type { SourceFile } from "./input/source-file.ts";
import { readSideTable, type SideTable } from "./labels/read-side-table.ts";
import { type Reading, readFile } from "./read.ts";

export { applyLabelEdits } from "./labels/edit.ts";
export { type JoinOptions, type JoinResult, joinSideTable } from "./labels/join.ts";
export { readSideTable, type SideTable };

export type ParsedFile =
  { kind: "genotypes"; reading: Reading } | { kind: "side-table"; table: SideTable };

/** Reads `file` as genotypes or, if it has no loci, as a side table or PLINK map. */
export async function readAnyFile(
  file: SourceFile,
  options: ReadOptions = {},
  onProgress?: (fraction: number) => void,
): Promise<ParsedFile> {
  try {
    return { kind: "genotypes", reading: await readFile(file, options, onProgress) };
  } catch (error) {
    if (!(error instanceof NoLociError)) throw error;
    return { kind: "side-table", table: await readSideTable(file, options) };
  }
}
