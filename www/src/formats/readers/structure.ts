import { InputError } from "../../model/errors.ts";
import {
  type ColumnRole,
  LAYOUTS,
  type Layout,
  type ReadOptions,
} from "../../model/read-options.ts";
import { formatUngroupedCount } from "../../model/text-format.ts";
import { getMarkerRole } from "../input/options.ts";
import type { Row } from "../input/row.ts";
import { getSpacedRows } from "../input/sheet.ts";
import { createColumnSplitter } from "../table/cells.ts";
import { isKeyHeading, isLabelHeading, pairHeadings } from "../table/headings.ts";
import { createAmbiguityError, createChoice } from "../table/preview.ts";
import { buildTable, buildTwoRowTable, createBlankHeadings, type Table } from "../table/table.ts";
import { checkRowPairs, checkWidths, groupRuns } from "./matrix.ts";
import type { Reader } from "./reader.ts";
import {
  getLabelRoles,
  isSameOnBothRows,
  listLabelColumnCounts,
  MAX_LABEL_COLUMNS,
} from "./structure-labels.ts";
import { hasRowPairs, isStructure, splitMatrix } from "./structure-rows.ts";

export const structureReader: Reader = {
  usesSeparator: true,

  canRead: isStructure,

  parse(sheet, options) {
    const { header, rows, width, skippedRows } = splitMatrix(getSpacedRows(sheet), options);
    const rowsPerIndividual = options.rowsPerIndividual ?? (hasRowPairs(rows) ? 2 : 1);
    const names = header?.cells ?? [];
    const namedLayout = header && inferLayoutFromNames(header, width, rowsPerIndividual, options);
    checkWidths(
      rows,
      0,
      namedLayout && { count: namedLayout.loci.length, labelColumns: namedLayout.labelColumns },
    );
    const isPadded = /^[^\t]+\t{5}[^\t]/.test(sheet.lines[rows[0]?.line - 1]);
    const hasIds = (options.labelColumns ?? namedLayout?.labelColumns) !== 0;
    if (rowsPerIndividual === 2) checkRowPairs(hasIds ? groupRuns(rows, 0) : [rows], 0);
    const table = (rowsPerIndividual === 2 ? buildTwoRowTable : buildTable)(
      createBlankHeadings(width),
      rows,
    );

    if (header && namedLayout && (options.headerLine ?? options.labelColumns) === undefined) {
      checkHeader(header, table, namedLayout.labelColumns);
    }

    // ipyrad leaves its other label columns empty, so its loci follow the id.
    const labelColumns =
      namedLayout?.labelColumns ??
      options.labelColumns ??
      (isPadded ? 1 : inferLabelColumnCount(table, options));
    const layout = namedLayout?.layout ?? options.layout ?? inferLayout(table, labelColumns);
    const step = layout === "two-column" && rowsPerIndividual === 1 ? 2 : 1;
    table.columns.forEach((column, c) => {
      const label = names.length === width ? names[c] : "";
      column.heading =
        c < labelColumns ? label : (namedLayout?.loci[Math.floor((c - labelColumns) / step)] ?? "");
    });
    return {
      format: "structure",
      table,
      roles: assignRoles(table, labelColumns, getMarkerRole(layout)),
      getSplitter: (c) =>
        layout === "one-column" ? createColumnSplitter(table.columns[c]) : undefined,
      zeroMayBeAllele: true,
      choices: [
        createChoice("headerLine", header?.line ?? 0),
        createChoice("rowsPerIndividual", rowsPerIndividual, [1, 2]),
        createChoice("labelColumns", labelColumns),
        createChoice("layout", layout, LAYOUTS),
      ],
      warnings: skippedRows.map(
        ({ line }) =>
          `Line ${line}, of recessive alleles or map distances, was left out. For dominant markers, set the locus layout to band.`,
      ),
    };
  },
};

/** A title misread as the locus names would make most of the loci labels. */
function checkHeader(header: Row, table: Table, labelColumns: number): void {
  const labels = [...table.columns.keys()].slice(0, labelColumns);
  if (labelColumns <= MAX_LABEL_COLUMNS + 2 && labels.every((c) => isSameOnBothRows(table, c)))
    return;
  throw createAmbiguityError(
    {
      line: header.line,
      found: `If this line names the loci, ${formatUngroupedCount(labelColumns, "column")} come before them, and not all look like labels.`,
      fix: "Set the header line to this one if that is so, or to 0 if it is a title.",
      option: "headerLine",
      values: [header.line, 0],
    },
    table,
    assignRoles(table, labelColumns, "locus"),
  );
}

function assignRoles(table: Table, labelColumns: number, markerRole: ColumnRole): ColumnRole[] {
  const labels = getLabelRoles(table, labelColumns);
  return table.columns.map((_, c) => labels[c] ?? markerRole);
}

/** Infers the layout and the label column count from the number of names in the header. */
function inferLayoutFromNames(
  { line, cells }: Row,
  width: number,
  rowsPerIndividual: number,
  options: ReadOptions,
) {
  const labelHeadingCount = isKeyHeading(cells[0])
    ? cells.slice(0, MAX_LABEL_COLUMNS).findLastIndex(isLabelHeading) + 1
    : 0;
  const skippedCount =
    cells.length === width
      ? (options.labelColumns ?? Math.max(1, labelHeadingCount))
      : labelHeadingCount;
  const names = cells.slice(skippedCount);
  const pairs = names
    .filter((_, i) => i % 2 === 0)
    .map((name, i) => pairHeadings(name, names[2 * i + 1] ?? "?")?.locus);
  const loci = rowsPerIndividual === 1 && pairs.every((name) => name !== undefined) ? pairs : names;
  const availableWidth = width - (options.labelColumns ?? 0);
  const layout: Layout =
    options.layout ??
    (rowsPerIndividual === 2 || 2 * loci.length <= availableWidth ? "two-column" : "haploid");
  const labelColumns =
    width - loci.length * (layout === "two-column" && rowsPerIndividual === 1 ? 2 : 1);
  if (labelColumns >= 0 && labelColumns === (options.labelColumns ?? labelColumns))
    return { loci, layout, labelColumns };
  throw new InputError({
    line,
    found: `The header has ${formatUngroupedCount(loci.length, "locus name")}, which does not fit rows of ${formatUngroupedCount(width, "column")}.`,
    fix: "Check the header line, the label columns and the locus layout.",
  });
}

function inferLabelColumnCount(table: Table, { layout }: ReadOptions): number {
  const width = table.columns.length;
  const isPaired = layout === "two-column" && !table.secondRows;
  const values = listLabelColumnCounts(table).filter(
    (count) => !isPaired || (width - count) % 2 === 0,
  );
  if (values.length === 1) return values[0];
  throw createAmbiguityError(
    {
      found: "With no row of locus names, a population or flag column looks just like a locus.",
      fix: "Choose the number of label columns before the first locus, counting the id.",
      option: "labelColumns",
      values: values.length > 0 ? values : [0, 1, 2, 3],
    },
    table,
    assignRoles(table, values[0] ?? 1, "locus"),
  );
}

function inferLayout(table: Table, labelColumns: number): Layout {
  if (table.secondRows) return "two-column";
  const isEven = (table.columns.length - labelColumns) % 2 === 0;
  throw createAmbiguityError(
    {
      found: "With one row per individual and no locus names, diploid and haploid data look alike.",
      fix: "Choose the locus layout: two-column for diploids, or haploid.",
      option: "layout",
      values: [...(isEven ? ["two-column"] : []), "haploid", "band", "dosage"],
    },
    table,
    assignRoles(table, labelColumns, "locus"),
  );
}
