import type { ColumnRole } from "../../model/read-options.ts";
import { isMissingCode, type Shape } from "../table/cells.ts";
import type { Table } from "../table/table.ts";

/** A shorter run of adjacent columns of one shape is more probably labels than markers. */
export const MIN_RUN_LENGTH = 3;

/** The state of the incremental assignment of roles to a table's columns. */
export interface RoleAssignment {
  table: Table;
  headerLine: number;
  headings: string[];
  shapes: Shape[];
  /** Undefined for an unassigned column. */
  roles: (ColumnRole | undefined)[];
  /** The locus columns with a complete genotype in each cell. The others are paired. */
  genotypeColumns: Set<number>;
}

export const getUnassignedColumns = ({ roles }: RoleAssignment) =>
  [...roles.keys()].filter((c) => !roles[c]);

export const getFinalRoles = ({ roles }: RoleAssignment): ColumnRole[] =>
  roles.map((role) => role ?? "label");

export const getColumnName = ({ headings }: RoleAssignment, c: number) =>
  headings[c] || `column ${c + 1}`;

export const getNonMissingValues = ({ table }: RoleAssignment, c: number) =>
  table.columns[c].values.filter((cell) => !isMissingCode(cell));

export const hasGenotypes = ({ shapes }: RoleAssignment, c: number) =>
  shapes[c] === "delimited" || shapes[c] === "letter-pair";

export const couldBeMarker = ({ shapes }: RoleAssignment, c: number) =>
  shapes[c] !== "text" && shapes[c] !== "date";

export function markGenotypeColumn(assignment: RoleAssignment, c: number): void {
  assignment.roles[c] = "locus";
  assignment.genotypeColumns.add(c);
}

/** Groups ascending column indexes into runs of consecutive ones. */
export function groupConsecutive(columns: number[]): number[][] {
  const runs: number[][] = [];
  columns.forEach((c, i) => {
    if (c - 1 !== columns[i - 1]) runs.push([]);
    runs[runs.length - 1].push(c);
  });
  return runs;
}
