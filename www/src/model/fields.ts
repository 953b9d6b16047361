import type { FilterChoices } from "./inputs.ts";

/** One setting, from which both the page's control and the command's flag are generated. */
export interface Field<Key extends string = string> {
  key: Key;
  label: string;
  help: string;
  type: keyof typeof PARSERS | "switch" | "choice";
  /** For a choice: each value's label. */
  choices?: Record<string, string>;
  /** Describes the effect of an empty value. */
  emptyDescription?: string;
}

const parseCount = (text: string) =>
  /^\d{1,10}$/.test(text) && Number(text) < 2 ** 32 ? Number(text) : undefined;
const parseNumber = (text: string) =>
  text && Number.isFinite(Number(text)) ? Number(text) : undefined;

/** Parses NAME=NUMBER, or NAME=NUMBER:NUMBER, into an object with `keys`. */
const createNamedParser =
  (...keys: string[]) =>
  (text: string) => {
    const [, name, numbersText = ""] = text.match(/^(.+?)\s*=\s*([^=]+)$/) ?? [];
    const values = [name, ...numbersText.split(":").map(parseNumber)];
    if (values.includes(undefined) || values.length > keys.length) return undefined;
    return Object.fromEntries(values.map((value, index) => [keys[index], value]));
  };

const createListParser =
  <T>(parseItem: (text: string) => T | undefined, separator: RegExp) =>
  (text: string) => {
    const items = text
      .split(separator)
      .map((item) => item.trim())
      .filter(Boolean)
      .map(parseItem);
    return items.includes(undefined) ? undefined : items;
  };

/** For each type of text field: the expected syntax, and a parser that is undefined for other text. */
export const PARSERS = {
  text: { expectedSyntax: "text", parse: (text: string) => text },
  count: { expectedSyntax: "a whole number", parse: parseCount },
  number: { expectedSyntax: "a number", parse: parseNumber },
  counts: {
    expectedSyntax: "whole numbers, separated by commas",
    parse: createListParser(parseCount, /[\s,;]/),
  },
  numbers: {
    expectedSyntax: "numbers, separated by commas",
    parse: createListParser(parseNumber, /[\s,;]/),
  },
  names: {
    expectedSyntax: "names, separated by commas",
    parse: createListParser((name) => name, /[,\n]/),
  },
  weights: {
    expectedSyntax: "NAME=NUMBER pairs, separated by commas",
    parse: createListParser(createNamedParser("name", "weight"), /[,\n]/),
  },
  shares: {
    expectedSyntax: "GROUP=NUMBER pairs, separated by commas",
    parse: createListParser(createNamedParser("group", "share"), /[,\n]/),
  },
  harvests: {
    expectedSyntax: "STRATUM=FISH or STRATUM=FISH:CV, separated by commas",
    parse: createListParser(createNamedParser("stratum", "total", "cv"), /[,\n]/),
  },
};

/** Formats `value` in the syntax that PARSERS accepts. */
export function formatFieldValue(value: unknown): string {
  if (Array.isArray(value)) return value.map(formatFieldValue).join(", ");
  if (typeof value === "object" && value) {
    const [name, ...numbers] = Object.values(value);
    return `${name}=${numbers.join(":")}`;
  }
  return `${value ?? ""}`;
}

export const FILTER_FIELDS: Field<keyof FilterChoices>[] = [
  {
    key: "minIndividualCallRate",
    label: "Least call rate of an individual",
    type: "number",
    emptyDescription: "off",
    help: "Remove individuals typed at a lower share of loci, such as 0.8.",
  },
  {
    key: "minLocusCallRate",
    label: "Least call rate of a locus",
    type: "number",
    emptyDescription: "off",
    help: "Remove loci typed in a lower share of individuals, such as 0.9.",
  },
  {
    key: "minMinorAlleleFrequency",
    label: "Least minor allele frequency",
    type: "number",
    emptyDescription: "off",
    help: "Remove loci whose rarer alleles together are less common, such as 0.01.",
  },
  {
    key: "removeIndividuals",
    label: "Individuals to remove",
    type: "names",
    emptyDescription: "none",
    help: "Their ids, separated by commas.",
  },
  {
    key: "removeLoci",
    label: "Loci to remove",
    type: "names",
    emptyDescription: "none",
    help: "Their names, separated by commas.",
  },
  {
    key: "removeDuplicates",
    label: "Remove duplicates",
    type: "switch",
    help: "The less complete of a pair goes, if so close a match is improbable by chance.",
  },
  {
    key: "oneSnpPerTag",
    label: "One SNP for each RAD locus",
    type: "switch",
    help: "Of SNPs named like 17_42 and 17_85, the best typed stays.",
  },
];

export const SEED_FIELD: Field = {
  key: "seed",
  label: "Seed",
  type: "count",
  help: "The same data, settings and seed give the same result on any machine. Without one, a seed is drawn and shown.",
};
