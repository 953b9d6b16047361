import { InputError } from "../../model/errors.ts";
import {
  createLimitError,
  MAX_TEXT_BYTES,
  MAX_WORKBOOK_BYTES,
  MAX_WORKBOOK_CELLS,
} from "../dataset/limits.ts";
import { cleanRows, type Sheet } from "./sheet.ts";

export const isZip = (head: Uint8Array) => head[0] === 0x50 && head[1] === 0x4b && head[2] === 3;

const formatCell = (cell: unknown) =>
  cell instanceof Date ? (cell.toJSON() ?? "").slice(0, 10) : String(cell ?? "");

const createWorkbookLimitError = (limit: string) =>
  createLimitError(
    `${limit} for a workbook`,
    "Clear any stray cell far from the data, or save the sheet as CSV.",
  );

/** The cell count of a sheet's bounding box, which the library allocates even where it is empty. */
function countAllocatedCells(xml: string): number {
  let [rowCount, columnCount, lastRow] = [0, 0, 0];
  for (const [tag] of xml.matchAll(/<(\w+:)?(c|row)\s[^<>]*>/g)) {
    const address = /\sr\s*=\s*["']([^"']*)/.exec(tag)?.[1] ?? "1";
    const [, letters, digits] = /^([A-Z]{0,3})(\d{1,7})$/.exec(address) ?? [];
    if (!digits) throw new Error(`Invalid cell address: ${address}`);
    lastRow = Math.max(lastRow, Number(digits));
    if (!letters || tag.endsWith("/>")) continue;
    rowCount = lastRow;
    columnCount = Math.max(
      columnCount,
      [...letters].reduce((n, letter) => 26 * n + letter.charCodeAt(0) - 64, 0),
    );
  }
  // A row's overhead is counted as 8 cells.
  return rowCount * columnCount + 8 * lastRow;
}

export async function readWorkbookSheets(bytes: Uint8Array<ArrayBuffer>): Promise<Sheet[]> {
  if (bytes.length > MAX_WORKBOOK_BYTES)
    throw createWorkbookLimitError(`${MAX_WORKBOOK_BYTES / 1e6} MB`);
  const [{ default: readWorkbook }, { unzipSync }] = await Promise.all([
    import("read-excel-file/universal"),
    import("fflate"),
  ]);
  const readSheets = async () => {
    let uncompressedBytes = 0;
    const filter = ({ name, originalSize }: { name: string; originalSize: number }) => {
      uncompressedBytes += originalSize;
      if (uncompressedBytes > MAX_TEXT_BYTES)
        throw createWorkbookLimitError(`${MAX_TEXT_BYTES / 1e6} MB, unpacked,`);
      return name.endsWith(".xml");
    };
    const parts = Object.values(unzipSync(bytes, { filter }));
    const cellCount = parts.reduce(
      (sum, xml) => sum + countAllocatedCells(new TextDecoder().decode(xml)),
      0,
    );
    if (cellCount > MAX_WORKBOOK_CELLS)
      throw createWorkbookLimitError(`${MAX_WORKBOOK_CELLS / 1e6} million cells`);
    const sheets = await readWorkbook(bytes.buffer);
    // A sheet that is listed but absent from the archive has no `data`, and throws here.
    return sheets.map(({ sheet, data }) => ({
      name: sheet,
      allRows: data.map((cells, i) => ({ line: i + 1, cells: cells.map(formatCell) })),
    }));
  };
  const sheets = await readSheets().catch((error: unknown) => {
    if (error instanceof InputError) throw error;
    throw new InputError({
      found: "This is a zip archive, but not an xlsx workbook that can be opened.",
      fix: "Unpack the archive, or save the workbook again as xlsx or CSV.",
    });
  });
  return sheets.map(({ name, allRows }) => {
    const cleanedRows = cleanRows(allRows);
    const lines = allRows.map(({ cells }) => cells.join("\t"));
    return { name, lines, separator: "tab", getRows: () => cleanedRows };
  });
}
