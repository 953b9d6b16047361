import { join } from "node:path";
import { getDescriptor } from "../../analyses/registry.ts";
import { createTables, createTextFiles, toResultJson } from "../../analyses/results.ts";
import { joinIntoChunks } from "../../formats/write.ts";
import { formatCount } from "../../model/number-format.ts";
import type { Report } from "../../model/report.ts";
import {
  formatCell,
  getHeadings,
  getRowCells,
  listRowIndexes,
  type ResultTable,
} from "../../model/result-table.ts";
import { writeOutput } from "./files.ts";

const MAX_PRINTED_ROWS = 60;

export const NO_ENGINE_TIME = { threads: 1, engineSeconds: 0 };

export interface Output {
  json: object;
  /** The paragraphs and tables of the text output. */
  createText(): (string | ResultTable)[];
  createTables?(): ResultTable[];
  report?: Report;
  warnings: string[];
}

export async function printOutput(
  output: Output,
  { json: asJson, out }: { json?: boolean; out?: string },
): Promise<void> {
  const { json, createText, warnings } = output;
  if (out !== undefined) await saveOutput(output, out);
  for (const warning of warnings) process.stderr.write(`Warning: ${warning}\n`);
  const formatBlocks = () =>
    createText().map((block) => (typeof block === "string" ? block : formatTable(block)));
  const printed = asJson ? JSON.stringify(json) : formatBlocks().filter(Boolean).join("\n\n");
  if (printed) process.stdout.write(`${printed}\n`);
}

export async function saveOutput(
  { json, createTables, report }: Omit<Output, "createText" | "warnings">,
  directory: string,
): Promise<void> {
  const allTables = createTables?.() ?? [];
  for (const [name, lines] of createTextFiles(allTables, report))
    writeOutput(join(directory, name), joinIntoChunks(lines));
  writeOutput(join(directory, "result.json"), `${JSON.stringify(json)}\n`);
  const summaries = allTables.filter((table) => table.isSummary);
  if (summaries.length === 0) return;
  const { createWorkbook } = await import("../../formats/writers/workbook.ts");
  const sheets = summaries.map((table) => ({
    name: table.name,
    headings: getHeadings(table),
    rows: listRowIndexes(table).map((row) => getRowCells(table, row)),
  }));
  const workbook = await createWorkbook(sheets);
  writeOutput(join(directory, "summary.xlsx"), new Uint8Array(await workbook.arrayBuffer()));
}

export function createReportOutput(report: Report): Output {
  const createText = () => {
    const { sentence, support, cautions } = getDescriptor(report).createHeadline(report);
    const { seed, timing } = report;
    return [
      report.ledger.length > 0
        ? `${sentence}\nFilters first removed ${formatCount(report.ledger.length, "individual or locus", "individuals and loci")}.`
        : sentence,
      [...support, ...cautions.map((caution) => `Caution: ${caution}`)].join("\n"),
      ...createTables(report).filter((table) => table.isSummary),
      `Seed ${seed}. Threads: ${timing.threads}. Engine time: ${timing.engineSeconds.toFixed(2)} s.`,
    ];
  };
  return {
    json: toResultJson(report),
    createText,
    createTables: () => createTables(report),
    report,
    warnings: report.warnings,
  };
}

function formatTable(table: ResultTable): string {
  const rows = listRowIndexes(table).slice(0, MAX_PRINTED_ROWS);
  const columns = table.columns
    .filter((column) => !column.isDetail)
    .map((column) => {
      const cells = [column.heading, ...rows.map((row) => formatCell(column, row))];
      const width = Math.max(...cells.map((cell) => cell.length));
      const isNumeric = rows.some((row) => typeof column.getValue(row) === "number");
      return cells.map((cell) => (isNumeric ? cell.padStart(width) : cell.padEnd(width)));
    });
  const lines = columns[0].map((_, row) =>
    `  ${columns.map((cells) => cells[row]).join("  ")}`.trimEnd(),
  );
  const truncationNote =
    table.rowCount > MAX_PRINTED_ROWS
      ? [`  … and ${table.rowCount - MAX_PRINTED_ROWS} more rows; --out writes them all`]
      : [];
  return [
    table.title,
    ...lines,
    ...truncationNote,
    ...(table.note ? [`  ${table.note}`] : []),
  ].join("\n");
}
