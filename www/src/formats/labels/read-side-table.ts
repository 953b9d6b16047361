import { InputError, runWithFileName } from "../../model/errors.ts";
import type { Preview } from "../../model/preview.ts";
import type { ColumnRole, ReadOptions } from "../../model/read-options.ts";
import { openByteStream } from "../input/byte-stream.ts";
import { openSheets } from "../input/open-sheets.ts";
import { checkOptions } from "../input/options.ts";
import type { Row } from "../input/row.ts";
import { getSpacedRows, isNumber, type Sheet } from "../input/sheet.ts";
import type { SourceFile } from "../input/source-file.ts";
import { isPlinkMap } from "../readers/plink.ts";
import { findFirstFullRow, findUserHeader, splitHeader } from "../table/header.ts";
import { inferRolesFromHeadings, isLabelHeading } from "../table/headings.ts";
import { createChoice, createPreview } from "../table/preview.ts";
import { mergeRoles, parseUserRoles } from "../table/roles.ts";
import { buildTable, decodeColumn } from "../table/table.ts";

export interface SideColumn {
  /** Empty if the table has no header. */
  heading: string;
  /** The role from `options.columns`, if any. */
  role?: ColumnRole;
  cells: string[];
}

/** Labels for individuals or populations, or a PLINK map, whose second column names loci. */
export interface SideTable {
  file: string;
  kind: "labels" | "plink-map";
  columns: SideColumn[];
  lines: number[];
  /** 0 if the first row was read as data. */
  headerLine: number;
  /**
   * Whether the first row could still be a header: none was detected, and `options.headerLine` is
   * not set.
   */
  isHeaderUnknown: boolean;
  warnings: string[];
  preview: Preview;
}

const MAP_HEADINGS = ["chromosome", "locus", "distance", "position"];

export function readSideTable(file: SourceFile, options: ReadOptions = {}): Promise<SideTable> {
  return runWithFileName(file.name, async () => {
    checkOptions(options);
    const { sheets, warnings } = await openSheets(await openByteStream(file), options);
    const sheet =
      sheets.find((sheet) => sheet.getRows().some(({ cells }) => cells.length > 1)) ?? sheets[0];
    const isMap = isPlinkMap(sheet);
    const { headerLine, headings, table } = isMap
      ? {
          headerLine: 0,
          headings: MAP_HEADINGS,
          table: buildTable(MAP_HEADINGS, getSpacedRows(sheet)),
        }
      : findSideHeader(sheet, options);
    if (headings.length < 2 || table.lines.length === 0) {
      throw new InputError({
        found: "This is neither a genotype file nor a table of two or more columns.",
        fix: "In a side table, follow each individual's or population's name with its labels.",
      });
    }
    const userRoles = parseUserRoles(headings, options);
    const roles = mergeRoles(
      inferRolesFromHeadings(headings).map((role) => role ?? "label"),
      userRoles,
    );
    return {
      file: file.name,
      kind: isMap ? "plink-map" : "labels",
      columns: table.columns.map((column, c) => ({
        heading: column.heading,
        role: userRoles[c],
        cells: decodeColumn(column),
      })),
      lines: table.lines,
      headerLine,
      isHeaderUnknown: headerLine === 0 && options.headerLine === undefined,
      warnings,
      preview: createPreview(table, roles, [createChoice("headerLine", headerLine)]),
    };
  });
}

function findSideHeader(sheet: Sheet, options: ReadOptions) {
  const allRows = sheet.getRows();
  const userIndex = findUserHeader(allRows, options);
  if (userIndex !== undefined) return splitHeader(allRows, userIndex);
  const rows = allRows.slice(findFirstFullRow(allRows));
  return splitHeader(rows, rows.length > 1 && isHeader(rows) ? 0 : -1);
}

function isHeader([first, ...rest]: Row[]): boolean {
  return first.cells.some((rawCell, c) => {
    const cell = rawCell.trim();
    const cellsBelow = rest.map(({ cells }) => cells[c]?.trim());
    return (
      !cellsBelow.includes(cell) &&
      (isLabelHeading(cell) || (!isNumber(cell) && cellsBelow.every(isNumber)))
    );
  });
}
