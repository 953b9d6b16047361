import papa from "papaparse";
import { InputError } from "../../model/errors.ts";
import type { Row } from "./row.ts";

/** Parses `text`, which starts at `firstLine`, as CSV whose cells may contain quotes or line breaks. */
export function parseQuotedRows(text: string, firstLine: number, delimiter: string): Row[] {
  const { data, errors } = papa.parse<string[]>(text, { delimiter, newline: "\n" });
  let line = firstLine;
  const rows = data.map((cells) => {
    const row = { line, cells };
    line += cells.join("").split("\n").length;
    return row;
  });
  if (errors.length === 0) return rows;
  throw new InputError({
    line: rows[errors[0].row ?? 0]?.line,
    found: "A quotation mark opens a cell and does not close it.",
    fix: "Remove the mark, or close it at the end of the cell.",
  });
}
