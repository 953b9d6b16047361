import { createTextFiles } from "../../analyses/results.ts";
import { joinIntoChunks } from "../../formats/write.ts";
import { formatCsvLines } from "../../formats/writers/result-csv.ts";
import type { Worksheet } from "../../formats/writers/workbook.ts";
import { InputError } from "../../model/errors.ts";
import type { Report } from "../../model/report.ts";
import {
  getHeadings,
  getRowCells,
  listRowIndexes,
  type ResultTable,
} from "../../model/result-table.ts";
import { runArchiveTask } from "../../workers/archive-client.ts";
import type { TaskRunner } from "../context.ts";
import { serializeReport } from "../report-json.ts";
import { createBlobInTimeSlices, mapInTimeSlices, stringifyInTimeSlices } from "../scheduler.ts";
import { saveFile } from "./save-file.ts";

const MAX_WORKBOOK_CELLS = 2e6;

export const saveCsv = (runTask: TaskRunner, table: ResultTable) =>
  runTask("Writing the table", async (signal) => {
    const csv = await createBlobInTimeSlices(joinIntoChunks(formatCsvLines(table)), signal);
    saveFile(`${table.name}.csv`, csv);
  });

export const saveWorkbook = (runTask: TaskRunner, name: string, tables: ResultTable[]) =>
  runTask("Writing the workbook", async (signal) => {
    const cellCount = tables.reduce(
      (sum, { rowCount, columns }) => sum + rowCount * columns.length,
      0,
    );
    if (cellCount > MAX_WORKBOOK_CELLS) {
      throw new InputError({
        found: `This is past the limit of ${MAX_WORKBOOK_CELLS / 1e6} million cells for a workbook.`,
        fix: "Save it as CSV.",
      });
    }
    const sheets: Worksheet[] = [];
    for (const table of tables) {
      const rows = await mapInTimeSlices(
        listRowIndexes(table),
        (row) => getRowCells(table, row),
        signal,
      );
      sheets.push({ name: table.name, headings: getHeadings(table), rows });
    }
    const json = await stringifyInTimeSlices(sheets, signal);
    const workbook = await runArchiveTask((archive) => archive.createWorkbook(json), signal);
    saveFile(`${name}.xlsx`, workbook);
  });

/** Saves a zip of the files that `--out` writes on the command line. */
export const saveResultArchive = (runTask: TaskRunner, report: Report, tables: ResultTable[]) =>
  runTask("Writing the tables", async (signal) => {
    const files = new Map<string, Blob>();
    for (const [name, lines] of createTextFiles(tables, report))
      files.set(name, await createBlobInTimeSlices(joinIntoChunks(lines), signal));
    const json = await serializeReport(report);
    const zip = await runArchiveTask((archive) => archive.zipResultFiles(files, json), signal);
    saveFile(`${report.analysis}.zip`, zip);
  });
