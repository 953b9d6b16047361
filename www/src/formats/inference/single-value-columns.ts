import type { Layout } from "../../model/read-options.ts";
import { formatTruncatedList } from "../../model/text-format.ts";
import { sortAlleles } from "../dataset/locus.ts";
import { getMarkerRole } from "../input/options.ts";
import { createAmbiguityError } from "../table/preview.ts";
import {
  couldBeMarker,
  getColumnName,
  getFinalRoles,
  getNonMissingValues,
  getUnassignedColumns,
  groupConsecutive,
  MIN_RUN_LENGTH,
  markGenotypeColumn,
  type RoleAssignment,
} from "./role-assignment.ts";

/** Marks runs of 0/1 columns in a table that also has other markers. */
export function markBands(assignment: RoleAssignment): void {
  const runs = groupConsecutive(
    getUnassignedColumns(assignment).filter((c) => assignment.shapes[c] === "binary"),
  );
  for (const c of runs.filter((run) => run.length >= MIN_RUN_LENGTH).flat())
    assignment.roles[c] = "band";
}

/**
 * Marks unpaired columns with a single value per cell. Bands and concatenated digits are detected;
 * any other coding requires `layout`.
 */
export function markSingleValueColumns(
  assignment: RoleAssignment,
  layout: Layout | undefined,
  usesAllUnassigned: boolean,
): void {
  const columns = usesAllUnassigned
    ? getUnassignedColumns(assignment)
    : findCandidateColumns(assignment, layout);
  if (!layout && columns.length < (usesAllUnassigned ? 1 : MIN_RUN_LENGTH)) return;
  if (!layout && !usesAllUnassigned && hasRowPerPopulation(assignment)) return;
  const bands = findBandColumns(assignment, columns);
  const selectedLayout =
    layout ?? (bands ? "band" : arePacked(assignment, columns) ? "one-column" : undefined);
  for (const c of selectedLayout === "band" && bands && !usesAllUnassigned ? bands : columns) {
    if (selectedLayout === "one-column") markGenotypeColumn(assignment, c);
    else assignment.roles[c] = getMarkerRole(selectedLayout);
  }
  if (!selectedLayout) throw createLayoutError(assignment, columns);
}

/** A table with one row per population describes sites, and its numbers are measurements. */
const hasRowPerPopulation = ({ table, roles }: RoleAssignment) =>
  roles[0] === "population" &&
  !roles.includes("id") &&
  table.columns[0].values.length === table.lines.length;

/** The unassigned columns after the labels, including any text column between markers. */
function findCandidateColumns(assignment: RoleAssignment, layout?: Layout): number[] {
  const { table, roles, shapes } = assignment;
  const startsWithIds =
    !roles.includes("id") &&
    shapes[0] !== "binary" &&
    table.columns[0]?.values.length === table.lines.length;
  const unassignedColumns = getUnassignedColumns(assignment).filter((c) => c > 0 || !startsWithIds);
  if (layout === "trait") return unassignedColumns;
  const runs = groupConsecutive(unassignedColumns.filter((c) => couldBeMarker(assignment, c)));
  const first = (runs.find((run) => run.length >= MIN_RUN_LENGTH) ?? runs.at(-1) ?? [])[0];
  const last =
    unassignedColumns.findLast((c) => couldBeMarker(assignment, c) && shapes[c] !== "empty") ?? -1;
  return unassignedColumns.filter((c) => c >= first && c <= last);
}

/**
 * The columns from the first binary one to the last, if the rest of `columns` can only be labels.
 */
function findBandColumns(assignment: RoleAssignment, columns: number[]): number[] | undefined {
  const { shapes } = assignment;
  const first = columns.findIndex((c) => shapes[c] === "binary");
  const last = columns.findLastIndex((c) => shapes[c] === "binary");
  if (first < 0) return undefined;
  const bands = columns.slice(first, last + 1);
  const others = columns.toSpliced(first, bands.length);
  const mayBeDosage = (c: number) => getNonMissingValues(assignment, c).includes("0");
  const areAllBinary = bands.every((c) => shapes[c] === "binary" || shapes[c] === "empty");
  return areAllBinary && bands.length > others.length && !others.some(mayBeDosage)
    ? bands
    : undefined;
}

/**
 * Whether the cells are concatenated digits, as in Genepop. Four digits could be one allele size,
 * unless some have a leading zero.
 */
function arePacked(assignment: RoleAssignment, columns: number[]): boolean {
  const cells = columns.map((c) => getNonMissingValues(assignment, c));
  const isFullMatch = (column: string[], pattern: RegExp) =>
    column.every((cell) => pattern.test(cell));
  return (
    cells.every(
      (column) => isFullMatch(column, /^(\d{5,6}|0+)$/) || isFullMatch(column, /^(\d{4}|0+)$/),
    ) && cells.some((column) => column.some((cell) => /^(\d{6}|0\d{3})$/.test(cell)))
  );
}

function createLayoutError(assignment: RoleAssignment, columns: number[]) {
  const observedValues = formatTruncatedList(
    sortAlleles(columns.slice(0, 50).flatMap((c) => getNonMissingValues(assignment, c))),
  );
  const values: Layout[] = ["haploid", "dosage", "band", "trait", "one-column"];
  return createAmbiguityError(
    {
      line: assignment.table.lines[0],
      found: `From ${getColumnName(assignment, columns[0])} on, each column holds single values (${observedValues}), which may be genotype classes or haploid alleles.`,
      fix: "Choose the locus layout. Classes coded 0, 1 and 2 are dosage; other classes can be read as trait.",
      option: "layout",
      values: columns.length % 2 === 0 ? ["two-column", ...values] : values,
    },
    assignment.table,
    getFinalRoles(assignment),
  );
}
