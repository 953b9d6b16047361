import type { Dataset, Locus } from "../../model/dataset.ts";
import { formatTruncatedList } from "../../model/text-format.ts";
import { getCalledAlleles } from "../dataset/locus.ts";
import { deduplicateNames } from "../dataset/names.ts";

/** Returns a file's lines, and appends to `warnings` for each change that the format requires. */
export type Writer = (dataset: Dataset, warnings: string[]) => Iterable<string>;

/**
 * Individuals formatted per batch, for cache locality: each locus stores their calls contiguously.
 */
const BATCH_SIZE = 32;

/**
 * Lazily yields each individual's genotypes as text. `formatGenotype` is called once per distinct
 * genotype.
 */
export function* formatGenotypeRows(
  individuals: number[],
  loci: Locus[],
  separator: string,
  formatGenotype: (alleles: string[], locus: Locus) => string,
): Generator<[individual: number, row: string], void> {
  const texts = loci.map((locus) =>
    getCalledAlleles(locus).map((alleles) => formatGenotype(alleles, locus)),
  );
  const rows = individuals.slice(0, BATCH_SIZE).map(() => loci.map(() => ""));
  for (let first = 0; first < individuals.length; first += BATCH_SIZE) {
    const batch = individuals.slice(first, first + BATCH_SIZE);
    loci.forEach(({ calls }, l) => {
      for (let r = 0; r < batch.length; r++) rows[r][l] = texts[l][calls[batch[r]]];
    });
    for (const [r, individual] of batch.entries()) yield [individual, rows[r].join(separator)];
  }
}

/** Yields `headerLines`, then the lines that `formatRow` returns for each of `rows`. */
export function* generateLines<Row>(
  headerLines: string[],
  rows: Iterable<Row>,
  formatRow: (row: Row) => string[],
): Generator<string> {
  yield* headerLines;
  for (const row of rows) yield* formatRow(row);
}

/**
 * A leading apostrophe stops a spreadsheet evaluating `text` as a formula. The readers remove it.
 */
export const escapeFormula = (text: string) =>
  /^[=+\-@]/.test(text) && !/^-(\d+(\.\d+)?)?$/.test(text) ? `'${text}` : text;

export function formatCsvCell(text: string): string {
  const cell = escapeFormula(text);
  return /[",;\t|\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

/** Replaces matches of `forbidden` with underscores, keeping distinct names distinct. */
export function sanitizeNames(names: string[], forbidden: RegExp, warnings: string[]): string[] {
  const originals = [...new Set(names)];
  const sanitized = deduplicateNames(originals.map((name) => name.replace(forbidden, "_")));
  const changed = originals.filter((name, i) => name !== sanitized[i]);
  if (changed.length > 0)
    warnings.push(`These names were changed to suit the format: ${formatTruncatedList(changed)}.`);
  const replacement = new Map(originals.map((name, i) => [name, escapeFormula(sanitized[i])]));
  return names.map((name) => replacement.get(name) ?? name);
}

/**
 * Groups individuals by population, for formats that store each contiguously. Unlabelled ones come
 * last.
 */
export function groupByPopulation({ ids, populations }: Dataset, warnings: string[]) {
  const blocks = [...(populations?.names ?? []), ""].map((name) => ({
    name,
    members: [] as number[],
  }));
  for (const i of ids.keys()) blocks.at(populations?.index[i] ?? -1)?.members.push(i);
  const order = blocks.flatMap(({ members }) => members);
  if (order.some((member, i) => member !== i))
    warnings.push("Individuals were sorted by population.");
  return { blocks: blocks.filter(({ members }) => members.length > 0), order };
}
