import { InputError } from "../../model/errors.ts";
import type { ColumnRole } from "../../model/read-options.ts";
import { formatLocusCount, formatUngroupedCount, quoteText } from "../../model/text-format.ts";
import { checkSplitLimit, createLimitError, MAX_SPLIT_BYTES } from "../dataset/limits.ts";
import { deduplicateNames } from "../dataset/names.ts";
import type { Row } from "../input/row.ts";
import { isCount, trimPadding } from "../input/sheet.ts";
import { buildTable, buildTwoRowTable, createBlankHeadings } from "../table/table.ts";
import type { Reader } from "./reader.ts";

interface Sample {
  name: string;
  size?: number;
  line: number;
  rows: Row[];
}

interface Project {
  settings: Map<string, string>;
  samples: Sample[];
  /** Each sample's group in [[Structure]], by sample name. */
  groups: Map<string, string>;
}

const LABELS = ["id", "population", "group"];
const stripQuotes = (text: string) => text.replace(/^["']+|["']+$/g, "");

export const arlequinReader: Reader = {
  canRead: ({ lines }) => lines.slice(0, 200).some((line) => /^\s*\[profile\]/i.test(line)),

  parse({ lines }) {
    checkSplitLimit(lines.reduce((bytes, line) => bytes + line.length, 0));
    const { settings, samples, groups } = parseProject(lines);
    const type = settings.get("datatype")?.toUpperCase();
    const isUnseparated = settings.get("locusseparator")?.toUpperCase() === "NONE";
    if (type === "FREQUENCY" || settings.has("haplistname")) {
      throw new InputError({
        found:
          "This Arlequin project lists haplotypes or their frequencies, not multilocus genotypes.",
        fix: "Export each individual's genotypes as MICROSAT or STANDARD data.",
      });
    }
    const ploidy = settings.get("genotypicdata") === "1" ? 2 : 1;
    const separator = settings.get("locusseparator") ?? "";
    const splitAlleles = (cells: string[]) =>
      isUnseparated
        ? [...cells.join("")]
        : separator.length === 1
          ? cells.flatMap((cell) => cell.split(separator)).filter(Boolean)
          : cells;
    const names = deduplicateNames(samples.map(({ name }, i) => name || `Sample${i + 1}`));

    const rows: Row[] = [];
    let locusCount: number | undefined;
    samples.forEach((sample, s) => {
      const previousRowCount = rows.length;
      for (let i = 0; i < sample.rows.length; i += ploidy) {
        const { line, cells } = sample.rows[i];
        const [id, count, ...first] = cells;
        const copyRows = [{ line, cells: splitAlleles(first) }];
        if (ploidy === 2)
          copyRows.push({
            line: sample.rows[i + 1]?.line ?? line,
            cells: splitAlleles(sample.rows[i + 1]?.cells ?? []),
          });
        locusCount ??= copyRows[0].cells.length;
        checkIndividual(id, count, copyRows, locusCount);
        if ((rows.length + Number(count)) * (locusCount + LABELS.length) > MAX_SPLIT_BYTES / 4) {
          throw createLimitError(
            "individuals that a count may stand for",
            `Check the count on line ${line}.`,
          );
        }
        const labels = [id, names[s], groups.get(sample.name) ?? ""];
        const labelledRows = copyRows.map((copyRow) => ({
          line: copyRow.line,
          cells: [...labels, ...copyRow.cells],
        }));
        for (let n = 0; n < Number(count); n++) rows.push(...labelledRows);
      }
      const size = (rows.length - previousRowCount) / ploidy;
      if (sample.size === undefined || sample.size === size) return;
      throw new InputError({
        line: sample.line,
        found: `${names[s]} announces ${formatUngroupedCount(sample.size, "individual")} and holds ${size}.`,
        fix: "Correct SampleSize, or restore the missing rows.",
      });
    });
    const headings = [...LABELS, ...createBlankHeadings(locusCount ?? 0)];
    const markers = new Array<ColumnRole>(locusCount ?? 0).fill(ploidy === 2 ? "locus" : "haploid");
    return {
      format: "arlequin",
      table: (ploidy === 2 ? buildTwoRowTable : buildTable)(headings, rows),
      roles: ["id", "population", groups.size > 0 ? "reporting-group" : "ignore", ...markers],
      missing: settings.get("missingdata") || "?",
      warnings:
        type === "DNA" ? ["Each position of the DNA data was read as a locus of its own."] : [],
    };
  },
};

function checkIndividual(
  id: string,
  count: string | undefined,
  copyRows: Row[],
  locusCount: number,
): void {
  const invalidRow = copyRows.find(({ cells }) => cells.length !== locusCount);
  if (isCount(count) && !invalidRow) return;
  throw new InputError({
    line: (invalidRow ?? copyRows[0]).line,
    found: invalidRow
      ? `${id} has ${formatUngroupedCount(invalidRow.cells.length, "allele")} on this line for ${formatLocusCount(locusCount)}.`
      : `${id} is followed by ${quoteText(count ?? "")}, not by a count.`,
    fix: "Write an id, a count and the first alleles, then a diploid's second alleles on the next line.",
  });
}

function parseProject(lines: string[]): Project {
  const project: Project = { settings: new Map(), samples: [], groups: new Map() };
  let onBlockLine: ((text: string, line: number) => void) | undefined;
  let sample: Sample = { name: "", line: 1, rows: [] };
  let groupCount = 0;
  lines.forEach((rawLine, i) => {
    // A # inside quotes is part of a name.
    let text = trimPadding(rawLine.replace(/("[^"]*")|#.*/g, "$1"));
    const setting = onBlockLine ? null : /^(\w+)\s*=\s*(.*)$/.exec(text);
    if (setting) {
      const [key, value] = [setting[1].toLowerCase(), stripQuotes(setting[2])];
      project.settings.set(key, value);
      text = value.replace(/^\{/, "");
      if (key === "samplename") sample.name = value;
      if (key === "samplesize" && isCount(value))
        Object.assign(sample, { size: Number(value), line: i + 1 });
      if (key === "sampledata") {
        const { rows } = sample;
        project.samples.push(sample);
        sample = { name: "", line: i + 1, rows: [] };
        onBlockLine = (row, line) => rows.push({ line, cells: row.split(/\s+/) });
      } else if (key === "group") {
        const group = `Group${++groupCount}`;
        onBlockLine = (row) => {
          for (const name of row.match(/"[^"]*"|\S+/g) ?? [])
            project.groups.set(stripQuotes(name), group);
        };
      }
    }
    const content = text.replace(/^\{|\}$/g, "").trim();
    if (content) onBlockLine?.(content, i + 1);
    if (text.endsWith("}")) onBlockLine = undefined;
  });
  return project;
}
