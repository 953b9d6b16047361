import { InputError, NoLociError, runWithFileName } from "../model/errors.ts";
import { FORMAT_NAMES, type ReadOptions, SEPARATORS } from "../model/read-options.ts";
import { formatTruncatedList } from "../model/text-format.ts";
import { addCommonWarnings } from "./common-warnings.ts";
import { openByteStream } from "./input/byte-stream.ts";
import { type OpenedSheets, openSheets } from "./input/open-sheets.ts";
import { checkOptions } from "./input/options.ts";
import { getUsedWidth, type Sheet } from "./input/sheet.ts";
import type { SourceFile } from "./input/source-file.ts";
import { READERS } from "./readers/index.ts";
import { isPlinkMap } from "./readers/plink.ts";
import { isVcf, readVcf } from "./readers/vcf.ts";
import { assembleReading } from "./table/assemble.ts";
import type { Reading } from "./table/parsed-table.ts";
import { createChoice } from "./table/preview.ts";

export type { Reading };

/** Reads a genotype file of any supported format, detecting the format from its content. */
export function readFile(
  file: SourceFile,
  options: ReadOptions = {},
  onProgress?: (fraction: number) => void,
): Promise<Reading> {
  return runWithFileName(file.name, async () => {
    checkOptions(options);
    const bytes = await openByteStream(file, onProgress);
    const reading = isVcf(bytes, options)
      ? await readVcf(bytes, options)
      : readSheets(await openSheets(bytes, options), options);
    return addCommonWarnings(reading, options);
  });
}

const countCells = (sheet: Sheet) =>
  sheet.getRows().reduce((count, row) => count + getUsedWidth(row), 0);

/** Reads the first sheet that contains genotypes, skipping sheets of notes and results. */
function readSheets({ sheets, sheetNames, warnings }: OpenedSheets, options: ReadOptions): Reading {
  const genalexSheets =
    sheets.length > 1 ? sheets.filter((sheet) => READERS.genalex.canRead(sheet)) : [];
  const candidates = genalexSheets.length > 0 ? genalexSheets : sheets;
  let firstError: unknown;
  for (const sheet of candidates) {
    try {
      const reading = readSheet(sheet, options);
      reading.warnings.unshift(...warnings);
      if (sheet.name === undefined) return reading;
      reading.format += "-xlsx";
      reading.preview.choices.push(createChoice("sheet", sheet.name, sheetNames));
      const otherNames = candidates
        .filter((other) => other !== sheet)
        .map(({ name }) => name ?? "");
      if (otherNames.length > 0)
        reading.warnings.push(
          `Read the sheet ${sheet.name}, and not ${formatTruncatedList(otherNames)}.`,
        );
      return reading;
    } catch (error) {
      // A sheet of notes can raise any input error, but has under a tenth of the data's cells.
      const isSmallSheet =
        candidates.length > 1 && countCells(sheet) < Math.max(...candidates.map(countCells)) / 10;
      if (!(error instanceof NoLociError || (isSmallSheet && error instanceof InputError)))
        throw error;
      if (!isSmallSheet) firstError ??= error;
    }
  }
  throw firstError;
}

function readSheet(sheet: Sheet, options: ReadOptions): Reading {
  const [format, reader] = Object.entries(READERS).find(([name, reader]) =>
    options.format ? name === options.format : reader.canRead(sheet),
  ) ?? ["table", READERS.table];
  if (!options.format && reader.usesSeparator && isPlinkMap(sheet)) {
    throw new NoLociError({
      found: "This is a PLINK map, which names loci but holds no genotypes.",
      fix: "Open the ped file, and add the map to it.",
    });
  }
  const reading = assembleReading(reader.parse(sheet, options), options);
  reading.preview.choices.unshift(createChoice("format", format, FORMAT_NAMES));
  if (reader.usesSeparator && sheet.name === undefined) {
    reading.preview.choices.push(
      createChoice("separator", sheet.separator, Object.keys(SEPARATORS)),
    );
  }
  return reading;
}
