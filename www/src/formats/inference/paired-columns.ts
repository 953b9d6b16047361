import type { Shape } from "../table/cells.ts";
import { isSeriesContinuation, pairHeadings } from "../table/headings.ts";
import { couldBeMarker, getUnassignedColumns, type RoleAssignment } from "./role-assignment.ts";

interface Pair {
  first: number;
  isCertain: boolean;
}

/**
 * Marks adjacent columns whose headings name one locus. Single-column markers can have such
 * headings by chance (band_83, band_83.1), so unless `isKnownPaired`, uncertain pairs must
 * outnumber the unpaired columns of the same shape.
 */
export function markPairs(assignment: RoleAssignment, isKnownPaired: boolean): void {
  const { roles, shapes } = assignment;
  const pairs = findCandidatePairs(assignment);
  const pairedColumns = new Set(pairs.flatMap(({ first }) => [first, first + 1]));
  const createShapeCounter = (columns: number[]) => {
    const counts = new Map<Shape, number>();
    for (const c of columns) counts.set(shapes[c], (counts.get(shapes[c]) ?? 0) + 1);
    return (c: number) => counts.get(shapes[c]) ?? 0;
  };
  const countPaired = createShapeCounter([...pairedColumns]);
  const countUnpaired = createShapeCounter(
    getUnassignedColumns(assignment).filter((c) => !pairedColumns.has(c)),
  );
  const isLikely = ({ first, isCertain }: Pair) =>
    isCertain || countPaired(first) > countUnpaired(first);
  const hasPairedLayout =
    isKnownPaired || pairs.some((pair) => shapes[pair.first] === "allele" && isLikely(pair));
  for (const pair of pairs) {
    const { first, isCertain } = pair;
    // Bands, two-letter genotypes and text are valid unpaired, so a majority is insufficient.
    const hasStrongEvidence = couldBeMarker(assignment, first)
      ? countPaired(first) > 4 * countUnpaired(first)
      : isCertain;
    const isAccepted = hasPairedLayout ? isLikely(pair) : hasStrongEvidence;
    if (isAccepted || isKnownPaired || roles[first] === "locus")
      roles.fill("locus", first, first + 2);
  }
}

function findCandidatePairs(assignment: RoleAssignment): Pair[] {
  const { roles, headings, shapes, table } = assignment;
  const mayContainAllele = (c: number) =>
    (roles[c] ?? "locus") === "locus" &&
    shapes[c] !== "delimited" &&
    (couldBeMarker(assignment, c) || !table.columns[c].values.some((cell) => cell.includes(" ")));
  const pairs = [];
  for (let c = 0; c + 1 < roles.length; c++) {
    const pair =
      mayContainAllele(c) && mayContainAllele(c + 1) && pairHeadings(headings[c], headings[c + 1]);
    if (!pair || (!pair.isCertain && isSeriesContinuation(headings[c + 1], headings[c + 2])))
      continue;
    if (!headings[c + 1] && couldBeMarker(assignment, c) !== couldBeMarker(assignment, c + 1))
      continue;
    pairs.push({ first: c++, isCertain: pair.isCertain });
  }
  return pairs;
}
