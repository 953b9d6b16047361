import { type ColumnRole, LAYOUTS, type Layout } from "../../model/read-options.ts";
import { normalizeName } from "../dataset/names.ts";
import {
  checkUnassignedColumns,
  createRoleAssignment,
  markMarkers,
} from "../inference/marker-roles.ts";
import {
  getFinalRoles,
  getUnassignedColumns,
  type RoleAssignment,
} from "../inference/role-assignment.ts";
import { isMarker } from "../input/options.ts";
import { isNumber } from "../input/sheet.ts";
import { createColumnSplitter } from "../table/cells.ts";
import { checkShortRows, findHeader } from "../table/header.ts";
import { inferRolesFromHeadings, isReadStatistic } from "../table/headings.ts";
import { parseSampleType } from "../table/individuals.ts";
import { createChoice } from "../table/preview.ts";
import { parseUserRoles } from "../table/roles.ts";
import type { Table } from "../table/table.ts";
import type { Reader } from "./reader.ts";

const FORMAT_BY_LAYOUT: Record<Layout, string> = {
  "two-column": "two-column",
  "one-column": "one-column",
  haploid: "one-column",
  dosage: "one-column",
  band: "aflp",
  trait: "traits",
};

/** Any table with a row per individual: rubias, GT-seq, AFLP, traits and laboratory tables. */
export const tableReader: Reader = {
  usesSeparator: true,
  canRead: () => true,

  parse(sheet, options) {
    const { headerLine, headings, rows, table } = findHeader(sheet.getRows(), options);
    const names = headings.map(normalizeName);
    const isRubias = ["sampletype", "collection", "indiv"].every((name) => names.includes(name));
    const assignment = createRoleAssignment(
      table,
      headerLine,
      getInitialRoles(table, parseUserRoles(headings, options)),
    );
    markMarkers(assignment, options, isRubias);
    if (!assignment.roles.includes("id")) markId(assignment, options.labelColumns);
    const roles = getFinalRoles(assignment);
    const warnings = [
      ...checkShortRows(roles, rows),
      ...checkUnassignedColumns(assignment, isRubias),
      ...checkSexMarkers(assignment),
    ];

    const layout = getLayout(assignment);
    const isGtseq = layout === "one-column" && headings.some(isReadStatistic);
    return {
      format: isRubias ? "rubias" : isGtseq ? "gtseq" : FORMAT_BY_LAYOUT[layout],
      table,
      roles,
      getSplitter: (c) =>
        assignment.genotypeColumns.has(c) ? createColumnSplitter(table.columns[c]) : undefined,
      zeroMayBeAllele: true,
      warnings,
      choices: [
        createChoice("headerLine", headerLine),
        createChoice("labelColumns", Math.max(0, roles.findIndex(isMarker))),
        createChoice("layout", layout, LAYOUTS),
      ],
    };
  },
};

function getLayout({ roles, genotypeColumns }: RoleAssignment): Layout {
  if (roles.includes("locus"))
    return roles.every((role, c) => role !== "locus" || genotypeColumns.has(c))
      ? "one-column"
      : "two-column";
  return (["dosage", "haploid", "band"] as const).find((role) => roles.includes(role)) ?? "trait";
}

function getInitialRoles(
  { columns }: Table,
  userRoles: (ColumnRole | undefined)[],
): (ColumnRole | undefined)[] {
  const byHeading = inferRolesFromHeadings(
    columns.map((column, c) => (userRoles[c] ? "" : column.heading)),
  );
  return byHeading.map((role, c) => {
    if (userRoles[c] || !role) return userRoles[c];
    // In a laboratory table, "Sample type" may be the tissue, such as fin or scale.
    const isTissueType =
      role === "sample-type" &&
      columns[c].values.every((type) => parseSampleType(type) === undefined);
    return isTissueType || userRoles.includes(role) ? "label" : role;
  });
}

/**
 * If no heading identifies it, the id is a label that is distinct in 95% of rows, preferably
 * non-numeric.
 */
function markId(assignment: RoleAssignment, labelColumns = 0): void {
  const { table, headings, roles } = assignment;
  const leadingLabels = [...roles.keys()]
    .slice(0, labelColumns)
    .filter((c) => roles[c] === "label");
  const distinctColumns = [...leadingLabels, ...getUnassignedColumns(assignment)].filter(
    (c) => table.columns[c].values.length >= 0.95 * table.lines.length,
  );
  const id =
    distinctColumns.find((c) => /\b(id|ind)\b/i.test(headings[c])) ??
    distinctColumns.find((c) => !table.columns[c].values.every(isNumber)) ??
    distinctColumns.find((c) => c === 0);
  if (id !== undefined) roles[id] = "id";
}

function checkSexMarkers({ table, genotypeColumns }: RoleAssignment): string[] {
  return table.columns
    .filter(
      ({ values }, c) => genotypeColumns.has(c) && values.some((cell) => /^X[:/]?Y$/i.test(cell)),
    )
    .map(
      ({ heading }) =>
        `${heading} looks like a sex marker. To leave it out, give it the role label.`,
    );
}
