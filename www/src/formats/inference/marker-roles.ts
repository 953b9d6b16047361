import type { ColumnRole, ReadOptions } from "../../model/read-options.ts";
import { formatTruncatedList } from "../../model/text-format.ts";
import { getMarkerRole, isMarker } from "../input/options.ts";
import { classifyColumn } from "../table/cells.ts";
import { isLabelHeading, pairHeadings } from "../table/headings.ts";
import { createAmbiguityError } from "../table/preview.ts";
import type { Table } from "../table/table.ts";
import { markGenotypeColumns } from "./genotype-columns.ts";
import { markPairs } from "./paired-columns.ts";
import {
  couldBeMarker,
  getColumnName,
  getFinalRoles,
  getUnassignedColumns,
  hasGenotypes,
  type RoleAssignment,
} from "./role-assignment.ts";
import { markBands, markSingleValueColumns } from "./single-value-columns.ts";

export function createRoleAssignment(
  table: Table,
  headerLine: number,
  roles: (ColumnRole | undefined)[],
): RoleAssignment {
  const headings = table.columns.map((column) => column.heading);
  return {
    table,
    headerLine,
    headings,
    shapes: table.columns.map(classifyColumn),
    roles: [...roles],
    genotypeColumns: new Set(),
  };
}

/** Assigns marker roles to unassigned columns. */
export function markMarkers(
  assignment: RoleAssignment,
  { layout, labelColumns }: ReadOptions,
  isRubias: boolean,
): void {
  const { roles, genotypeColumns } = assignment;
  for (const [c, role] of roles.entries()) {
    const isGenotypeColumn = layout
      ? layout === "one-column"
      : hasGenotypes(assignment, c) && !isRubias;
    if (role === "locus" && isGenotypeColumn) genotypeColumns.add(c);
  }
  markLabels(assignment, isRubias, labelColumns);
  if (!layout || layout === "two-column")
    markPairs(assignment, isRubias || layout === "two-column");
  if (layout ? layout === "one-column" : !isRubias) markGenotypeColumns(assignment);

  const hasMarkers = roles.some(isMarker);
  const hasLabelCount = labelColumns !== undefined;
  if (!hasMarkers || (layout && (hasLabelCount || getMarkerRole(layout) !== "locus")))
    markSingleValueColumns(assignment, layout, hasLabelCount);
  else markBands(assignment);
}

function markLabels(assignment: RoleAssignment, isRubias: boolean, labelColumns = 0): void {
  const { roles, headings, shapes, headerLine } = assignment;
  const isPaired = (c: number) =>
    headings[c + 1] && pairHeadings(headings[c] ?? "", headings[c + 1]);
  // X, Y and Sex occur as locus names.
  const isLocus = (c: number) =>
    (isRubias || headings[c].length === 1) &&
    (isPaired(c) || isPaired(c - 1) || (!isRubias && hasGenotypes(assignment, c)));
  for (const c of getUnassignedColumns(assignment)) {
    if (!headings[c] && shapes[c] === "empty" && headerLine > 0) roles[c] = "ignore";
    else if (c < labelColumns || (isLabelHeading(headings[c]) && !isLocus(c))) roles[c] = "label";
  }
}

/**
 * Throws if an unassigned column among the loci could be a marker, and returns warnings for those
 * adjacent to them.
 */
export function checkUnassignedColumns(assignment: RoleAssignment, isRubias: boolean): string[] {
  const { roles, shapes, table, genotypeColumns } = assignment;
  const [first, last] = [roles.findIndex(isMarker), roles.findLastIndex(isMarker)];
  if (first < 0) return [];
  const unassignedColumns = getUnassignedColumns(assignment).filter((c) => shapes[c] !== "empty");
  const ambiguousColumn = unassignedColumns.find(
    (c) =>
      couldBeMarker(assignment, c) &&
      c > first &&
      (c < last || isRubias || !assignment.headings[c]),
  );
  if (ambiguousColumn !== undefined) {
    const name = getColumnName(assignment, ambiguousColumn);
    throw createAmbiguityError(
      {
        line: assignment.headerLine,
        found:
          roles.includes("locus") &&
          genotypeColumns.size === 0 &&
          assignment.headings[ambiguousColumn]
            ? `The locus ${name} has one allele column, where the others have two.`
            : `${name} lies among the loci but holds ${formatTruncatedList(table.columns[ambiguousColumn].values)}.`,
        fix: "Correct the file, or choose the column's role.",
        option: "columns",
        column: String(ambiguousColumn + 1),
        values: ["haploid", "band", "trait", "label", "ignore"],
      },
      table,
      getFinalRoles(assignment),
    );
  }
  const adjacentColumns = unassignedColumns.filter(
    (c) => c > first || (c === first - 1 && couldBeMarker(assignment, c) && !isRubias),
  );
  if (adjacentColumns.length === 0) return [];
  const names = formatTruncatedList(adjacentColumns.map((c) => getColumnName(assignment, c)));
  return [
    `Read as labels, not markers: ${names}. To analyse one, give it the role haploid, band or trait.`,
  ];
}
