import { isZero } from "../table/cells.ts";
import {
  getNonMissingValues,
  getUnassignedColumns,
  hasGenotypes,
  MIN_RUN_LENGTH,
  markGenotypeColumn,
  type RoleAssignment,
} from "./role-assignment.ts";

/** Marks the columns whose cells are complete genotypes, such as 141/145 or AG. */
export function markGenotypeColumns(assignment: RoleAssignment): void {
  const { roles, shapes } = assignment;
  const columns = getUnassignedColumns(assignment).filter((c) => hasGenotypes(assignment, c));
  const hasPairs = roles.includes("locus");
  // Labels such as CA for a state resemble genotypes, but are not adjacent to the loci.
  const isIsolatedLabel = (c: number) => {
    if (hasPairs) return shapes[c] === "letter-pair";
    const isBeforeLabel = shapes[c + 1] === "text" || (roles[c + 1] ?? "ignore") !== "ignore";
    return c === columns[0] && columns.length > MIN_RUN_LENGTH && isBeforeLabel;
  };
  for (const c of columns.filter((c) => !isIsolatedLabel(c))) markGenotypeColumn(assignment, c);
  if (!hasPairs) markCorruptLoci(assignment);
}

/**
 * Adjacent to the loci, a column of missing codes is a failed locus, and a column of dates is a
 * locus that a spreadsheet has converted.
 */
function markCorruptLoci(assignment: RoleAssignment): void {
  const { table, shapes, genotypeColumns } = assignment;
  const loci = [...genotypeColumns];
  const hasDateLikeGenotypes = loci.some((c) =>
    getNonMissingValues(assignment, c).some((cell) => /^\d\d?\/\d\d?$/.test(cell)),
  );
  const corruptColumns = getUnassignedColumns(assignment).filter((c) => {
    if (shapes[c] === "date") return hasDateLikeGenotypes;
    const isBlank = table.columns[c].values.join("") === "";
    return isBlank
      ? c > loci[0] && c < loci[loci.length - 1]
      : getNonMissingValues(assignment, c).every(isZero);
  });
  for (const c of corruptColumns) if (genotypeColumns.has(c - 1)) markGenotypeColumn(assignment, c);
  for (const c of corruptColumns.reverse())
    if (genotypeColumns.has(c + 1)) markGenotypeColumn(assignment, c);
}
