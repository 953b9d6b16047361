import { InputError } from "../../model/errors.ts";
import {
  COLUMN_ROLES,
  type ColumnRole,
  FORMAT_NAMES,
  LAYOUTS,
  type Layout,
  MARKER_ROLES,
  type ReadOptions,
  SEPARATORS,
} from "../../model/read-options.ts";
import { quoteText } from "../../model/text-format.ts";

export const isMarker = (role: ColumnRole | undefined) =>
  MARKER_ROLES.some((marker) => marker === role);

/** The role of the marker columns under `layout`. */
export const getMarkerRole = (layout: Layout = "two-column"): ColumnRole =>
  layout === "two-column" || layout === "one-column" ? "locus" : layout;

export interface OptionDescription {
  key: keyof ReadOptions;
  label: string;
  help: string;
  /** `count` is a non-negative integer; `roles` maps each column to one of `values`. */
  type: "text" | "count" | "roles";
  /** The allowed values, where there is a fixed list. */
  values?: readonly (string | number)[];
}

export const READ_OPTIONS: readonly OptionDescription[] = [
  {
    key: "format",
    label: "Format",
    help: "The file's format; table covers rubias, GT-seq, AFLP and laboratory tables.",
    type: "text",
    values: FORMAT_NAMES,
  },
  { key: "sheet", label: "Sheet", help: "The name of the workbook's sheet.", type: "text" },
  {
    key: "encoding",
    label: "Encoding",
    help: "The text encoding, such as windows-1252, if it is not Unicode.",
    type: "text",
  },
  {
    key: "separator",
    label: "Separator",
    help: "What separates the cells of a table.",
    type: "text",
    values: Object.keys(SEPARATORS),
  },
  {
    key: "headerLine",
    label: "Header line",
    help: "The line that holds the column headings, or 0 if there is none.",
    type: "count",
  },
  {
    key: "rowsPerIndividual",
    label: "Rows per individual",
    help: "How many rows an individual takes in a STRUCTURE or BAPS file.",
    type: "count",
    values: [1, 2],
  },
  {
    key: "labelColumns",
    label: "Label columns",
    help: "How many columns come before the first locus, the id included.",
    type: "count",
  },
  {
    key: "layout",
    label: "Locus layout",
    help: "A locus is two allele columns, or one of genotypes, haploid alleles, 0/1 bands, 0/1/2 dosages or trait states.",
    type: "text",
    values: LAYOUTS,
  },
  {
    key: "missing",
    label: "Missing codes",
    help: "The codes for a missing allele, separated by commas. An empty cell is always missing.",
    type: "text",
  },
  {
    key: "columns",
    label: "Column roles",
    help: "A role for a column, named by heading, number or range, such as Code=population or 5-12=band.",
    type: "roles",
    values: COLUMN_ROLES,
  },
];

/** Validates `options` at run time, since they come from flags and saved projects. */
export function checkOptions(options: ReadOptions): void {
  for (const [key, optionValue] of Object.entries(options)) {
    if (optionValue === undefined) continue;
    const option = READ_OPTIONS.find((candidate) => candidate.key === key);
    if (!option) {
      const keys = READ_OPTIONS.map((candidate) => candidate.key).join(", ");
      throw new InputError({ found: `There is no reading option ${key}.`, fix: `Use ${keys}.` });
    }
    const { label, type, values } = option;
    for (const value of type === "roles" ? Object.values(optionValue ?? [null]) : [optionValue]) {
      const hasValidType =
        type === "count" ? Number.isInteger(value) && value >= 0 : typeof value === "string";
      if (values ? values.includes(value) : hasValidType) continue;
      const expected = values?.join(", ") ?? (type === "count" ? "a whole number" : "text");
      throw new InputError({
        found: `${label} cannot be ${quoteText(`${value}`)}.`,
        fix: `Use ${expected}.`,
      });
    }
  }
}
