import type { Locus } from "../../model/dataset.ts";
import { InputError } from "../../model/errors.ts";
import { type ColumnRole, FORMAT_NAMES, type ReadOptions } from "../../model/read-options.ts";
import { formatUngroupedCount, quoteText } from "../../model/text-format.ts";
import { createLimitError, MAX_GENOTYPES, MAX_TEXT_BYTES } from "../dataset/limits.ts";
import { buildLocus } from "../dataset/locus.ts";
import { type ByteStream, createDecoder } from "../input/byte-stream.ts";
import type { Row } from "../input/row.ts";
import { splitLines } from "../input/sheet.ts";
import type { Reading } from "../table/parsed-table.ts";
import { createChoice, createPreview, PREVIEW_ROW_COUNT } from "../table/preview.ts";
import { buildTable } from "../table/table.ts";

const FIXED_FIELD_COUNT = 9;
const [TAB, DOT, SLASH, COLON, BAR] = [..."\t./:|"].map((char) => char.charCodeAt(0));
/** In a genotype's key, alleles are numbered from 1, and 0 means missing. */
const KEY_BASE = 1 << 14;
const HAPLOID = KEY_BASE - 1;
/**
 * Genotypes whose allele numbers are both below this are cached in an array; the others are found
 * by linear search.
 */
const MAX_CACHED_ALLELES = 8;

export const isVcf = (bytes: ByteStream, { format, encoding }: ReadOptions) =>
  format
    ? format === "vcf"
    : /^\s*(##(fileformat|contig|INFO|FORMAT|FILTER)=|#CHROM\s)/im.test(
        createDecoder(bytes, encoding).decode(bytes.head),
      );

/** Streams a VCF, retaining only each site's calls. */
export async function readVcf(bytes: ByteStream, options: ReadOptions): Promise<Reading> {
  const decoder = createDecoder(bytes, options.encoding);
  const vcf = new VcfReader();
  let partialLine = "";
  for await (const chunk of bytes.chunks) {
    const text = partialLine + decoder.decode(chunk, { stream: true });
    // A final CR may be the first half of a CRLF.
    const trailingReturn = text.endsWith("\r") ? "\r" : "";
    const lines = splitLines(text.slice(0, text.length - trailingReturn.length));
    partialLine = lines.pop() + trailingReturn;
    for (const line of lines) vcf.addLine(line);
    checkVcfSize(vcf.genotypeCount, bytes.getProgress(), partialLine.length);
  }
  vcf.addLine(partialLine);
  return vcf.createReading();
}

/**
 * Extrapolates `genotypeCount` from the `fraction` read, so that an oversized file is rejected
 * early.
 */
function checkVcfSize(genotypeCount: number, fraction: number, lineLength: number): void {
  const projectedCount = genotypeCount > MAX_GENOTYPES / 100 ? genotypeCount / fraction : 0;
  if (
    genotypeCount > MAX_GENOTYPES ||
    projectedCount > 1.5 * MAX_GENOTYPES ||
    lineLength > MAX_TEXT_BYTES / 10
  ) {
    throw createLimitError(
      `${MAX_GENOTYPES / 1e6} million genotypes (individuals times sites)`,
      "Thin the sites first.",
    );
  }
}

class VcfReader {
  private line = 0;
  private header?: Row;
  private ids: string[] = [];
  private codes = new Uint32Array(0);
  private readonly loci: Locus[] = [];
  private readonly previewRows: Row[] = [];
  private readonly positions: string[] = [];
  private filteredCount = 0;

  get genotypeCount() {
    return this.loci.length * this.ids.length;
  }

  addLine(rawLine: string): void {
    this.line++;
    const text = rawLine.trimEnd();
    if (!text || /^"?##/.test(text)) return;
    if (/^#CHROM\s/i.test(text) && !this.header) {
      this.header = { line: this.line, cells: copyString(text).split("\t") };
      this.ids = this.header.cells.slice(FIXED_FIELD_COUNT).map((id) => id.trim());
      this.codes = new Uint32Array(this.ids.length);
      if (this.ids.length === 0)
        throw this.createError(
          "The header names no samples.",
          "Export the genotypes too, separated by tabs.",
        );
    } else if (this.header) {
      this.addSite(text);
    } else if (text[0] !== "#") {
      throw this.createError(
        "This comes before the #CHROM line.",
        "Restore the header, which names the samples.",
      );
    }
  }

  private addSite(text: string): void {
    const fixedFields = text.split("\t", FIXED_FIELD_COUNT);
    if (!/^GT(:|$)/.test(fixedFields[8] ?? "")) {
      throw this.createError(
        "This site has no GT field at the start of its ninth column.",
        "Export called genotypes, separated by tabs.",
      );
    }
    const [chromosome, position, id, ref, alt, , filter] = fixedFields;
    const coordinate = copyString(`${chromosome}:${position}`);
    const alleles = copyString(alt === "." ? ref : `${ref},${alt}`)
      .toUpperCase()
      .split(",");
    const keys = this.scanCalls(
      text,
      fixedFields.reduce((length, field) => length + field.length + 1, 0),
    );
    const called = keys.map((key, code) =>
      [Math.floor(key / KEY_BASE), key % KEY_BASE]
        .filter((alleleNumber) => alleleNumber > 0 && alleleNumber !== HAPLOID)
        .map((alleleNumber) => {
          if (alleleNumber <= alleles.length) return alleles[alleleNumber - 1];
          const sampleId = this.ids[this.codes.indexOf(code)];
          throw this.createError(
            `${sampleId} has allele ${alleleNumber - 1}, but the site lists ${formatUngroupedCount(alleles.length, "allele")}.`,
            "Correct the call or the ALT field.",
          );
        }),
    );
    const isHaploid =
      called.some((copies) => copies.length > 0) &&
      keys.every((key, code) => key % KEY_BASE === HAPLOID || called[code].length === 0);
    const name = id === "." ? coordinate : copyString(id);
    this.loci.push(
      buildLocus({ name, kind: isHaploid ? "haploid" : "codominant" }, called, this.codes),
    );
    this.positions.push(coordinate);
    if (!/^(PASS|\.)$/i.test(filter)) this.filteredCount++;
    if (this.previewRows.length < PREVIEW_ROW_COUNT)
      this.previewRows.push({ line: this.line, cells: copyString(text).split("\t") });
  }

  /** Fills `codes` with each sample's index into the returned list of distinct genotype keys. */
  private scanCalls(text: string, start: number): number[] {
    const { codes } = this;
    const keys: number[] = [];
    const cachedCodes = new Int16Array(MAX_CACHED_ALLELES * MAX_CACHED_ALLELES).fill(-1);
    const end = text.length;
    let offset = start;
    let sample = 0;
    for (; sample < codes.length && offset < end; sample++, offset++) {
      let first = -1;
      let allele = -1;
      for (; offset < end; offset++) {
        const char = text.charCodeAt(offset);
        if (char >= 48 && char <= 57 && allele !== 0 && allele < 1000)
          allele = (allele > 0 ? (allele - 1) * 10 : 0) + char - 47;
        else if (char === TAB || char === COLON) break;
        else if (char === DOT && allele < 0) allele = 0;
        else if ((char === SLASH || char === BAR) && first < 0) {
          first = allele;
          allele = -1;
        } else throw this.createCallError(text, sample);
      }
      if (allele < 0) throw this.createCallError(text, sample);
      if (offset < end && text.charCodeAt(offset) !== TAB)
        offset = (text.indexOf("\t", offset) + 1 || end + 1) - 1;
      const key = first < 0 ? allele * KEY_BASE + HAPLOID : first * KEY_BASE + allele;
      const slot =
        first >= 0 && first < MAX_CACHED_ALLELES && allele < MAX_CACHED_ALLELES
          ? first * MAX_CACHED_ALLELES + allele
          : -1;
      let code = slot < 0 ? keys.indexOf(key) : cachedCodes[slot];
      if (code < 0) code = keys.push(key) - 1;
      if (slot >= 0) cachedCodes[slot] = code;
      codes[sample] = code;
    }
    if (sample === codes.length && offset >= end) return keys;
    const actual = formatUngroupedCount(text.split("\t").length - FIXED_FIELD_COUNT, "genotype");
    throw this.createError(
      `This site has ${actual} for ${formatUngroupedCount(codes.length, "sample")}.`,
      "Check that the file is complete.",
    );
  }

  private createCallError(text: string, sample: number): InputError {
    const call = text.split("\t")[FIXED_FIELD_COUNT + sample].split(":")[0];
    return this.createError(
      `${this.ids[sample]} has the call ${quoteText(call)}.`,
      "Use haploid or diploid calls, such as 0/1 or ./. for missing.",
    );
  }

  private createError = (found: string, fix: string) =>
    new InputError({ line: this.line, found, fix });

  createReading(): Reading {
    const { header, ids, loci, positions, filteredCount } = this;
    if (!header || loci.length === 0)
      throw this.createError("The file ends before its first site.", "Check that it is complete.");
    // RAD pipelines give every SNP of a locus the same ID, so positions are used as names.
    const hasDuplicateIds = new Set(loci.map(({ name }) => name)).size < loci.length;
    const namedLoci = hasDuplicateIds
      ? loci.map((locus, i) => ({ ...locus, name: positions[i] }))
      : loci;
    const roles = header.cells.map(
      (_, c): ColumnRole => (c >= FIXED_FIELD_COUNT ? "locus" : c < 5 ? "label" : "ignore"),
    );
    return {
      format: "vcf",
      dataset: { ids, loci: namedLoci, labels: new Map() },
      warnings:
        filteredCount > 0
          ? [
              `The FILTER field fails ${formatUngroupedCount(filteredCount, "site")}, and all were kept.`,
            ]
          : [],
      preview: createPreview(buildTable(header.cells, this.previewRows), roles, [
        createChoice("format", "vcf", FORMAT_NAMES),
      ]),
    };
  }
}

/** Copies `text`, because a string slice would retain its entire source chunk in memory. */
const copyString = (text: string): string => JSON.parse(JSON.stringify(text));
