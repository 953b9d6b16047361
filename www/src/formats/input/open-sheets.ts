import { InputError } from "../../model/errors.ts";
import type { ReadOptions } from "../../model/read-options.ts";
import { formatTruncatedList, quoteText } from "../../model/text-format.ts";
import { createNameLookup } from "../dataset/names.ts";
import { type ByteStream, readAllBytes, readTextBlocks } from "./byte-stream.ts";
import { createTextSheet, type Sheet, splitLines } from "./sheet.ts";
import { isZip, readWorkbookSheets } from "./workbook.ts";

export interface OpenedSheets {
  /** The sheet named by `options.sheet`, or else all non-empty sheets. Never empty. */
  sheets: Sheet[];
  sheetNames: string[];
  warnings: string[];
}

const createEmptyFileError = () =>
  new InputError({ found: "The file is empty.", fix: "Choose the file that holds the data." });

export async function openSheets(bytes: ByteStream, options: ReadOptions): Promise<OpenedSheets> {
  return isZip(bytes.head)
    ? selectSheets(await readWorkbookSheets(await readAllBytes(bytes)), options.sheet)
    : openText(await readTextBlocks(bytes, options.encoding), options);
}

async function openText(blocks: string[], options: ReadOptions): Promise<OpenedSheets> {
  const hasCharacter = (character: string) => blocks.some((block) => block.includes(character));
  if (!blocks.some((block) => /[^\s,;]/.test(block))) throw createEmptyFileError();
  if (hasCharacter("\0")) {
    throw new InputError({
      found: "This is neither text nor an xlsx workbook.",
      fix: "Save an xls workbook as xlsx or CSV, and export BCF or PLINK bed as VCF.",
    });
  }
  const lines = blocks.flatMap((block, i) =>
    i < blocks.length - 1 ? splitLines(block).slice(0, -1) : splitLines(block),
  );
  // The CSV library takes longer to load than a small file takes to read.
  const quotedRows = hasCharacter('"') ? await import("./quoted-rows.ts") : undefined;
  const sheet = createTextSheet(lines, options, quotedRows?.parseQuotedRows);
  const warnings: string[] = [];
  if (hasCharacter("\ufffd")) {
    const line = sheet.lines.findIndex((text) => text.includes("\ufffd")) + 1;
    warnings.push(
      `Line ${line} has letters that are not UTF-8, so names may be garbled. ` +
        "Set the encoding (often windows-1252), or save the file as UTF-8.",
    );
  }
  return { sheets: [sheet], sheetNames: [], warnings };
}

function selectSheets(allSheets: Sheet[], requestedName?: string): OpenedSheets {
  const sheets = allSheets.filter((sheet) => sheet.getRows().length > 0);
  if (sheets.length === 0) throw createEmptyFileError();
  const sheetNames = sheets.map((sheet) => sheet.name ?? "");
  if (requestedName === undefined) return { sheets, sheetNames, warnings: [] };
  const index = createNameLookup(sheetNames)(requestedName);
  if (index !== undefined) return { sheets: [sheets[index]], sheetNames, warnings: [] };
  throw new InputError({
    found: `No sheet called ${quoteText(requestedName)} holds data.`,
    fix: `Choose from ${formatTruncatedList(sheetNames)}.`,
  });
}
