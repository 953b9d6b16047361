import { InputError, type InputProblem, type ReadQuestion } from "../../model/errors.ts";
import type { Preview, ReadChoice } from "../../model/preview.ts";
import type { ColumnRole } from "../../model/read-options.ts";
import { getCellValue, type Table } from "./table.ts";

export const PREVIEW_ROW_COUNT = 8;
const LEADING_COLUMN_COUNT = 36;
const TRAILING_COLUMN_COUNT = 4;

export const createChoice = (
  option: ReadChoice["option"],
  value: ReadChoice["value"],
  alternatives: readonly ReadChoice["value"][] = [],
): ReadChoice => ({ option, value, alternatives: [...alternatives] });

export function createPreview(
  table: Table,
  roles: ColumnRole[],
  choices: ReadChoice[] = [],
): Preview {
  const totalColumnCount = table.columns.length;
  const previewColumns = [...table.columns.keys()].filter(
    (c) => c < LEADING_COLUMN_COUNT || c >= totalColumnCount - TRAILING_COLUMN_COUNT,
  );
  const rowTables = table.secondRows ? [table, table.secondRows] : [table];
  const rows = table.lines.slice(0, PREVIEW_ROW_COUNT / rowTables.length).flatMap((_, i) =>
    rowTables.map(({ columns, lines }) => ({
      line: lines[i],
      cells: previewColumns.map((c) => getCellValue(columns[c], i)),
    })),
  );
  const columns = previewColumns.map((c) => ({
    number: c + 1,
    heading: table.columns[c].heading,
    role: roles[c],
  }));
  return { columns, totalColumnCount, rows, choices };
}

/** The error for an ambiguous layout, with the question that the user must answer. */
export function createAmbiguityError(
  { found, fix, line, ...question }: Omit<InputProblem, "question"> & Omit<ReadQuestion, "preview">,
  table: Table,
  roles: ColumnRole[],
): InputError {
  return new InputError({
    line,
    found,
    fix,
    question: { ...question, preview: createPreview(table, roles) },
  });
}
