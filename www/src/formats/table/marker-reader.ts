import type { Locus } from "../../model/dataset.ts";
import { InputError } from "../../model/errors.ts";
import { quoteText } from "../../model/text-format.ts";
import { buildLocus, isAlleleSize, isBaseOrGap, normalizeAllele } from "../dataset/locus.ts";
import { isDate, isMissingCode, parseBandState } from "./cells.ts";
import type { Marker } from "./markers.ts";
import type { MissingRule } from "./missing.ts";

const DOSAGES = new Map([
  ["0", ["1", "1"]],
  ["1", ["1", "2"]],
  ["2", ["2", "2"]],
]);

/** The roles whose cells are states, not alleles, so that 0 is never missing by default. */
const STATE_ROLES = {
  band: {
    kind: "band",
    expected: "0 or 1",
    parse: (cell: string) => parseBandState(cell)?.split(""),
  },
  dosage: {
    kind: "codominant",
    expected: "0, 1 or 2",
    parse: (cell: string) => DOSAGES.get(normalizeAllele(cell)),
  },
  trait: {
    kind: "trait",
    expected: "a state",
    parse: (cell: string) => [isAlleleSize(cell) ? normalizeAllele(cell) : cell],
  },
} as const;

/** Converts markers to loci, and records the missing codes that occur. */
export class MarkerReader {
  readonly missingCodes = new Set<string>();
  /** Each token's allele, or "" if it is missing. */
  private readonly alleles = new Map<string, string>();

  constructor(
    private readonly rule: MissingRule,
    private readonly ids: string[],
    private readonly lines: number[],
  ) {}

  readLocus(marker: Marker): Locus {
    const { role } = marker;
    return role === "band" || role === "dosage" || role === "trait"
      ? this.readStates(marker, STATE_ROLES[role])
      : this.validateTextAlleles(marker, this.readAlleles(marker));
  }

  private readStates(
    marker: Marker,
    { kind, expected, parse }: (typeof STATE_ROLES)[keyof typeof STATE_ROLES],
  ): Locus {
    const isMissing = this.rule.isExplicit ? this.rule.isMissing : isMissingCode;
    const alleleLists = marker.genotypes.map(([cell], code) => {
      if (isMissing(cell)) this.missingCodes.add(cell);
      const state = isMissing(cell) ? [] : parse(cell);
      if (!state) throw this.createCellError(marker, code, cell, expected);
      return state;
    });
    return buildLocus({ name: marker.name, kind }, alleleLists, marker.codes);
  }

  private readAlleles(marker: Marker, excludedAlleles: string[] = []): Locus {
    const { name, role, genotypes, codes, isPaired } = marker;
    const alleleLists: string[][] = [];
    let hasSecondCopy = false;
    for (let code = 0; code < genotypes.length; code++) {
      const tokens = genotypes[code];
      const first = this.parseAllele(tokens[0], excludedAlleles);
      const second = tokens.length > 1 ? this.parseAllele(tokens[1], excludedAlleles) : "";
      const isUnsplit = role === "locus" && tokens.length === 1;
      if (isUnsplit && first && first !== "-")
        throw this.createCellError(marker, code, first, "a genotype of two alleles");
      hasSecondCopy ||= second !== "";
      if (first && second) alleleLists.push([first, second]);
      else alleleLists.push(isUnsplit || !(first || second) ? [] : [first || second]);
    }
    const isHaploid =
      role === "haploid" ||
      (isPaired && !hasSecondCopy && alleleLists.some((alleles) => alleles.length > 0));
    return buildLocus({ name, kind: isHaploid ? "haploid" : "codominant" }, alleleLists, codes);
  }

  /**
   * Among allele sizes, a dash is missing and other text is an error. Among bases, N is missing.
   */
  private validateTextAlleles(marker: Marker, locus: Locus): Locus {
    const texts = locus.alleles.filter((allele) => !isAlleleSize(allele));
    const sizeCount = locus.alleles.length - texts.length;
    const isBlank = (text: string) => (sizeCount > 0 ? /^(-+|\*)$/.test(text) : /^n$/i.test(text));
    const blanks = this.rule.isExplicit ? [] : texts.filter(isBlank);
    const otherTexts = texts.filter((text) => !blanks.includes(text));
    const invalidAllele =
      otherTexts.find(isDate) ?? (otherTexts.length <= sizeCount ? otherTexts[0] : undefined);
    if (invalidAllele !== undefined) {
      const code = marker.genotypes.findIndex((tokens) =>
        tokens.map(normalizeAllele).includes(invalidAllele),
      );
      throw this.createCellError(marker, code, invalidAllele, "a number like the other alleles");
    }
    if (blanks.length === 0 || !otherTexts.every(isBaseOrGap)) return locus;
    for (const blank of blanks) this.missingCodes.add(blank);
    return this.readAlleles(marker, blanks);
  }

  private parseAllele(token: string, excludedAlleles: string[]): string {
    let allele = this.alleles.get(token);
    if (allele === undefined) {
      allele = this.rule.isMissing(token) ? "" : normalizeAllele(token);
      if (!allele) this.missingCodes.add(normalizeAllele(token));
      this.alleles.set(token, allele);
    }
    return excludedAlleles.includes(allele) ? "" : allele;
  }

  private createCellError(
    { name, codes }: Marker,
    code: number,
    cell: string,
    expected: string,
  ): InputError {
    const individual = codes.indexOf(code);
    const subject = `${this.ids[individual]} at ${name} holds`;
    const line = this.lines[individual];
    if (isDate(cell)) {
      const found = `${subject} a date, ${cell}: a spreadsheet has rewritten the genotype.`;
      return new InputError({
        line,
        found,
        fix: "Format the locus columns as text and enter the genotypes again.",
      });
    }
    const found = `${subject} ${quoteText(cell)}, which is not ${expected}.`;
    return new InputError({
      line,
      found,
      fix: "Correct the cell, add it to the missing codes, or give the column another role.",
    });
  }
}
