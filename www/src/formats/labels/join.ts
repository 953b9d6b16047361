import type { Dataset } from "../../model/dataset.ts";
import { InputError } from "../../model/errors.ts";
import { findSplitPopulation } from "../../model/grouping.ts";
import type { ColumnRole } from "../../model/read-options.ts";
import {
  formatLocusCount,
  formatTruncatedList,
  formatUngroupedCount,
} from "../../model/text-format.ts";
import { deduplicateNames } from "../dataset/names.ts";
import { isNoLabel } from "../table/cells.ts";
import { inferRolesFromHeadings } from "../table/headings.ts";
import { checkDuplicateKeys, findKey, type JoinKey } from "./find-key.ts";
import type { SideColumn, SideTable } from "./read-side-table.ts";
import { DEFAULT_HEADINGS, type GroupingField, setLabels } from "./set-labels.ts";
import { checkSimilarLabels } from "./similar-labels.ts";

export interface JoinOptions {
  /**
   * The role that the table provides, if the user specified one. Defaults to its first label
   * column.
   */
  gives?: "population" | "reporting-group";
}

export interface JoinResult {
  dataset: Dataset;
  joinedBy: "id" | "population" | "position";
  warnings: string[];
}

const FIELDS: Partial<Record<ColumnRole, GroupingField>> = {
  population: "populations",
  "reporting-group": "reportingGroups",
};

/** Adds a side table's columns to a dataset as labels, or a PLINK map's names to its loci. */
export function joinSideTable(
  dataset: Dataset,
  table: SideTable,
  { gives }: JoinOptions = {},
): JoinResult {
  if (table.kind === "plink-map") return nameLoci(dataset, table);
  const key = findKey(dataset, table, gives === "reporting-group" ? "population" : "id");
  checkDuplicateKeys(table, key);
  const columns = promoteHeaderRow(table, key);
  const roles = assignRoles(dataset, columns, key, gives);
  const headings = deduplicateNames(
    columns.map(({ heading }, c) => {
      const field = FIELDS[roles[c]];
      return heading || (field ? DEFAULT_HEADINGS[field] : `column ${c + 1}`);
    }),
  );

  let joined = dataset;
  columns.forEach(({ cells }, c) => {
    if (roles[c] === "ignore" || cells.every(isNoLabel)) return;
    const labels = key.rows.map((row) =>
      row === undefined || isNoLabel(cells[row]) ? "" : cells[row],
    );
    joined = setLabels(joined, headings[c], labels, FIELDS[roles[c]]);
  });
  const warnings = [
    ...table.warnings,
    ...checkUnmatchedKeys(table, key),
    ...checkSimilarLabels(joined),
  ];
  const split = findSplitPopulation(joined);
  if (split) {
    const line = table.lines[key.rows[split.individual] ?? -1];
    throw new InputError({ file: table.file, line, ...split.problem });
  }
  return { dataset: joined, joinedBy: key.by, warnings };
}

/**
 * An undetected first row is a header if it matches no key, is unique in each column and has no
 * digits.
 */
function promoteHeaderRow({ columns, isHeaderUnknown }: SideTable, key: JoinKey): SideColumn[] {
  const isHeading = ({ cells }: SideColumn) =>
    cells.lastIndexOf(cells[0]) === 0 && !/\d/.test(cells[0]);
  const hasDuplicates = columns.some(({ cells }) => new Set(cells).size < cells.length);
  const isFirstRowHeader =
    isHeaderUnknown && !key.rows.includes(0) && hasDuplicates && columns.every(isHeading);
  return isFirstRowHeader
    ? columns.map((column) => ({ ...column, heading: column.cells[0] }))
    : columns;
}

function assignRoles(
  dataset: Dataset,
  columns: SideColumn[],
  key: JoinKey,
  gives: JoinOptions["gives"],
): ColumnRole[] {
  const headingRoles = inferRolesFromHeadings(
    columns.map(({ heading, role }, c) => (role || c === key.column ? "" : heading)),
  );
  const roles = columns.map(({ role, heading }, c): ColumnRole => {
    if (c === key.column) return "ignore";
    if (role || columns.some((column) => column.role && column.role === headingRoles[c]))
      return role ?? "label";
    if (headingRoles[c] !== "population") return headingRoles[c] ?? "label";
    // An ambiguous heading such as "group" or "site" means population only if the dataset has none.
    if (key.by === "id")
      return !dataset.populations || /^(pop|coll)/i.test(heading) ? "population" : "label";
    return /^group/i.test(heading) && !headingRoles.includes("reporting-group")
      ? "reporting-group"
      : "label";
  });
  const requiredRole = gives ?? inferTargetRole(dataset, columns, key);
  if (!requiredRole || roles.includes(requiredRole)) return roles;
  const candidates = [...roles.keys()].filter(
    (c) => roles[c] === "label" && !columns[c].role && !columns[c].cells.every(isNoLabel),
  );
  const column = candidates.find((c) => headingRoles[c] === "population") ?? candidates[0];
  return column === undefined ? roles : roles.with(column, requiredRole);
}

/** A table without headings maps individuals to populations, or populations to reporting groups. */
function inferTargetRole(
  { populations }: Dataset,
  columns: SideColumn[],
  { by }: JoinKey,
): JoinOptions["gives"] {
  const isHeaderless = columns.every(({ heading }) => !heading);
  if (by === "population") return isHeaderless ? "reporting-group" : undefined;
  return isHeaderless || (!populations && columns.length === 2) ? "population" : undefined;
}

function checkUnmatchedKeys(
  { file, columns }: SideTable,
  { by, column, names, rows }: JoinKey,
): string[] {
  const noun = by === "id" ? "individual" : "population";
  const absentNames = [...new Set(names.filter((name, i) => name && rows[i] === undefined))];
  const inexactNames = [
    ...new Set(names.filter((name, i) => (columns[column].cells[rows[i] ?? -1] ?? name) !== name)),
  ];
  const warnings: string[] = [];
  if (absentNames.length > 0)
    warnings.push(
      `${file} does not list ${formatUngroupedCount(absentNames.length, noun)}: ${formatTruncatedList(absentNames)}.`,
    );
  if (inexactNames.length > 0)
    warnings.push(
      `Found in ${file} by ignoring letter case and punctuation: ${formatTruncatedList(inexactNames)}.`,
    );
  return warnings;
}

function nameLoci(dataset: Dataset, { file, columns }: SideTable): JoinResult {
  const [chromosomes, rawNames, , positions] = columns.map(({ cells }) => cells);
  if (rawNames.length !== dataset.loci.length) {
    throw new InputError({
      file,
      found: `The map lists ${formatLocusCount(rawNames.length)}, but the genotype file has ${dataset.loci.length}.`,
      fix: "Use the map that was written with the ped file.",
    });
  }
  const names = deduplicateNames(
    rawNames.map((name, i) => (name === "." ? `${chromosomes[i]}:${positions[i]}` : name)),
  );
  const loci = dataset.loci.map((locus, i) => ({ ...locus, name: names[i] }));
  return {
    dataset: { ...dataset, loci, hasUnnamedLoci: false },
    joinedBy: "position",
    warnings: [],
  };
}
