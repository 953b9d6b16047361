import { InputError } from "../../model/errors.ts";
import type { ColumnRole } from "../../model/read-options.ts";
import { formatLocusCount, formatUngroupedCount, quoteText } from "../../model/text-format.ts";
import { checkCellLimit } from "../dataset/limits.ts";
import { computeMedian, SAMPLE_ROW_COUNT, trimPadding } from "../input/sheet.ts";
import { isZero } from "../table/cells.ts";
import { buildColumn, type Column } from "../table/table.ts";
import { inferBlockNames } from "./genepop-blocks.ts";
import type { Reader } from "./reader.ts";

interface Individual {
  line: number;
  id: string;
  block: number;
  /** The name on its Pop line, if any. */
  blockName?: string;
  /** The text after the comma, with any continuation lines. */
  genotypes: string;
}

/** A genotype's key is its digits prefixed with 1, which distinguishes 0102 from 102. */
const KEY_LIMIT = 2_000_000;
const CACHE_SIZE = 1 << 14;
const BARE_POP = /^\s*"?pop"?[\s,;]*$/i;
/** Some programs put the population's name or number on the line. */
const NAMED_POP = /^\s*pop(?:[ \t_:]+([^,\s][^,]*)|\d+)$/i;

function findFirstPopLine(lines: string[]): number {
  const isBlockStart = (line: string, next = "") =>
    BARE_POP.test(line) ||
    (NAMED_POP.test(line) &&
      /^[^,]*,(\s*\d{2,6}\b)+\s*$/.test(next.slice(0, 200).replace(/\s\d$/, "")));
  return lines.findIndex(
    (line, i) => /^\s*"?pop/i.test(line) && i > 0 && isBlockStart(line, lines[i + 1]),
  );
}

const splitTokens = (text: string) => text.match(/[^\s,;"]+/g) ?? [];

export const genepopReader: Reader = {
  canRead: ({ lines }) => findFirstPopLine(lines) > 0,

  parse({ lines }) {
    const start = findFirstPopLine(lines);
    if (start < 0) {
      throw new InputError({
        found: "No line holds only Pop.",
        fix: "Open each population with such a line.",
      });
    }
    const individuals = findIndividuals(lines, start);
    const names = parseLocusNames(lines.slice(0, start), individuals);
    const loci = buildGenotypeColumns(individuals, names);
    const digitCounts = loci.map((column) => getDigitCount(column, individuals));
    const blocks = inferBlockNames(individuals);
    const columns = [
      buildColumn(
        "id",
        individuals.map(({ id }) => id),
      ),
      buildColumn(
        "population",
        individuals.map(({ block }) => blocks[block]),
      ),
      ...loci,
    ];
    return {
      format: "genepop",
      table: { columns, lines: individuals.map(({ line }) => line) },
      roles: [
        "id",
        "population",
        ...digitCounts.map((width): ColumnRole => (width < 4 ? "haploid" : "locus")),
      ],
      getSplitter(column) {
        const alleleWidth = digitCounts[column - 2] >> 1;
        return (cell) =>
          cell.length === 2 * alleleWidth
            ? [cell.slice(0, alleleWidth), cell.slice(alleleWidth)]
            : undefined;
      },
    };
  },
};

function findIndividuals(lines: string[], start: number): Individual[] {
  const individuals: Individual[] = [];
  let current: Individual | undefined;
  let blockName: string | undefined;
  for (let i = start; i < lines.length; i++) {
    const text = trimPadding(lines[i]);
    if (!text || text === "\x1a") continue;
    const comma = findCommaAfterId(text);
    if (BARE_POP.test(text) || (comma < 0 && NAMED_POP.test(text))) {
      current = undefined;
      blockName = NAMED_POP.exec(text)?.[1];
    } else if (comma >= 0) {
      const block = current?.block ?? (individuals.at(-1)?.block ?? -1) + 1;
      const id = text.slice(0, comma).replace(/^"/, "");
      current = { line: i + 1, id: id.trim(), block, blockName, genotypes: text.slice(comma + 1) };
      individuals.push(current);
    } else if (current && /^[\d\s]+$/.test(text)) {
      current.genotypes += ` ${text}`;
    } else {
      throw new InputError({
        line: i + 1,
        found: `${quoteText(text)} has no comma after the id.`,
        fix: "Write each individual as an id, a comma and its genotypes.",
      });
    }
  }
  return individuals;
}

/** An id may contain commas, so this is the index of the first comma after the last letter. */
function findCommaAfterId(text: string): number {
  const first = text.indexOf(",");
  if (first < 0 || !text.includes(",", first + 1)) return first;
  return Math.max(first, text.indexOf(",", text.search(/[a-z][^a-z]*$/i)));
}

/** Names may contain spaces or be separated by them. The genotype count determines which. */
function parseLocusNames(header: string[], individuals: Individual[]): string[] {
  const lines = header.slice(1).map(trimPadding).filter(Boolean);
  const splitNames = (text: string[], separator: RegExp) =>
    text
      .flatMap((line) => line.split(separator))
      .map((name) => name.trim().replace(/^"|"$/g, ""))
      .filter(Boolean);
  const candidates = [splitNames(lines, /[,\t]/), splitNames(lines, /[,;\s]/)];
  // An empty first line is the title, unless the title follows it.
  if (!trimPadding(header[0]))
    candidates.push(splitNames(lines.slice(1), /[,\t]/), splitNames(lines.slice(1), /[,;\s]/));
  const sample = individuals.slice(
    0,
    individuals[0]?.genotypes.length > 1000 ? 3 : SAMPLE_ROW_COUNT,
  );
  const genotypeCount = computeMedian(sample.map(({ genotypes }) => splitTokens(genotypes).length));
  const names = candidates.find((names) => names.length === genotypeCount);
  if (names || individuals.length === 0) return names ?? [];
  throw new InputError({
    line: individuals[0].line,
    found: `The header names ${formatLocusCount(candidates[0].length)}, but individuals have ${formatUngroupedCount(genotypeCount, "genotype")}.`,
    fix: "Start the file with one title line, then the name of every locus.",
  });
}

/** Parses digits directly, since one string per genotype would dominate the reading time. */
function buildGenotypeColumns(individuals: Individual[], names: string[]): Column[] {
  checkCellLimit(individuals.length, names.length);
  const keys = names.map(() => new Uint32Array(individuals.length));
  individuals.forEach((individual, row) => {
    if (!scanGenotypes(individual.genotypes, row, keys))
      throw createGenotypeError(individual, names);
  });
  const cache = new Int32Array(CACHE_SIZE);
  return names.map((heading, locus) => ({
    heading,
    values: encodeKeys(keys[locus], cache),
    codes: keys[locus],
  }));
}

function scanGenotypes(text: string, row: number, keys: Uint32Array[]): boolean {
  const end = text.length;
  let locus = 0;
  for (let offset = 0; offset < end; offset++) {
    let key = 1;
    let char = 32;
    for (; offset < end; offset++) {
      char = text.charCodeAt(offset);
      if (char < 48 || char > 57 || key >= KEY_LIMIT) break;
      key = key * 10 + char - 48;
    }
    if (offset < end && char !== 32 && char !== 9 && splitTokens(text[offset]).length > 0)
      return false;
    if (key === 1) continue;
    if (locus === keys.length || key >= KEY_LIMIT) return false;
    keys[locus++][row] = key;
  }
  return locus === keys.length;
}

/**
 * Replaces each key by its index in the returned genotypes. `cache` holds a candidate index by the
 * key's low bits. Each candidate is verified, so `cache` need not be cleared between loci.
 */
function encodeKeys(keys: Uint32Array, cache: Int32Array): string[] {
  const distinctKeys: number[] = [];
  const codes = new Map<number, number>();
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    const slot = key & (CACHE_SIZE - 1);
    let code = cache[slot];
    if (code >= distinctKeys.length || distinctKeys[code] !== key) {
      code = codes.get(key) ?? distinctKeys.push(key) - 1;
      codes.set(key, code);
      cache[slot] = code;
    }
    keys[i] = code;
  }
  return distinctKeys.map((key) => String(key).slice(1));
}

function createGenotypeError({ line, id, genotypes }: Individual, names: string[]): InputError {
  const tokens = splitTokens(genotypes);
  const invalidToken = tokens.find((token) => !/^\d{1,6}$/.test(token));
  const subject = id || "This individual";
  return new InputError({
    line,
    found: invalidToken
      ? `${subject} has ${quoteText(invalidToken)} for a genotype.`
      : `${subject} has ${formatUngroupedCount(tokens.length, "genotype")} for ${formatLocusCount(names.length)}.`,
    fix: "Give every locus 4 or 6 digits (2 or 3 if it is haploid), with zeros where it is missing.",
  });
}

function getDigitCount({ heading, values, codes }: Column, individuals: Individual[]): number {
  const called = values.filter((cell) => cell[0] !== "0" || !isZero(cell));
  const width = (called.length > 0 ? called : values).reduce(
    (maxLength, cell) => Math.max(maxLength, cell.length),
    0,
  );
  const invalidCell = called.find((cell) => cell.length !== width || width === 1 || width === 5);
  if (invalidCell === undefined) return width === 1 || width === 5 ? 4 : width;
  const { line, id } = individuals[codes.indexOf(values.indexOf(invalidCell))];
  throw new InputError({
    line,
    found: `${id} at ${heading} has ${invalidCell}, of ${formatUngroupedCount(invalidCell.length, "digit")}; a spreadsheet may have dropped a leading zero.`,
    fix: "Give all genotypes of a locus the same width: 4 or 6 digits, or 2 or 3 if it is haploid.",
  });
}
