import { InputError } from "../../model/errors.ts";

/** Every format except VCF is held entirely in memory during parsing. */
export const MAX_TEXT_BYTES = 300e6;
/** Limit on text that is split into one string per cell. */
export const MAX_SPLIT_BYTES = 100e6;
/** A table uses up to four bytes per cell during parsing. */
export const MAX_CELLS = 80e6;
export const MAX_COLUMNS = 2e6;
export const MAX_WORKBOOK_BYTES = 25e6;
export const MAX_WORKBOOK_CELLS = 15e6;
/** Individuals times loci, at two bytes each. */
export const MAX_GENOTYPES = 250e6;
/** A call is a 16-bit integer, and one value is reserved for NO_ALLELE. */
export const MAX_STATES_PER_LOCUS = 65_534;

export const createLimitError = (limit: string, fix: string) =>
  new InputError({ found: `This is past the limit of ${limit}.`, fix });

export function checkCellLimit(rowCount: number, columnCount: number): void {
  if (rowCount * columnCount <= MAX_CELLS) return;
  throw createLimitError(`${MAX_CELLS / 1e6} million cells`, "Export fewer loci, or export a VCF.");
}

export function checkSplitLimit(byteCount: number): void {
  if (byteCount <= MAX_SPLIT_BYTES) return;
  throw createLimitError(
    `${MAX_SPLIT_BYTES / 1e6} MB for text in this layout`,
    "Export fewer loci, or export a VCF, a Genepop file or a CSV table with no quotation marks.",
  );
}
