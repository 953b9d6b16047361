import type { Dataset, Grouping } from "../../model/dataset.ts";
import { InputError } from "../../model/errors.ts";
import { findSplitPopulation, groupByLabel } from "../../model/grouping.ts";
import type { ColumnRole } from "../../model/read-options.ts";
import { quoteText } from "../../model/text-format.ts";
import { deduplicateNames } from "../dataset/names.ts";
import { isMarker } from "../input/options.ts";
import { isNoLabel } from "./cells.ts";
import { type Column, decodeColumn, type Table } from "./table.ts";

/** Equals `groupByLabel` of the column's cells, but looks up each distinct value once. */
function groupColumn({ values, codes }: Column): Grouping {
  const { names, index: groups } = groupByLabel(
    values.map((cell) => (isNoLabel(cell) ? "" : cell)),
  );
  const index = new Int32Array(codes.length);
  for (let i = 0; i < index.length; i++) index[i] = groups[codes[i]];
  return { names, index };
}

/** The ids and labels: every field of a dataset except `loci`. */
export function describeIndividuals(
  { columns, lines }: Table,
  roles: ColumnRole[],
): Omit<Dataset, "loci"> {
  const labelColumns = [...roles.keys()].filter(
    (c) => !isMarker(roles[c]) && roles[c] !== "ignore" && roles[c] !== "id",
  );
  const headings = deduplicateNames(
    labelColumns.map(
      (c) => columns[c].heading || (roles[c] === "label" ? `column ${c + 1}` : roles[c]),
    ),
  );
  const groupings = labelColumns.map((c) => groupColumn(columns[c]));
  const getGrouping = (role: ColumnRole): Grouping | undefined => {
    const grouping = groupings[labelColumns.indexOf(roles.indexOf(role))];
    return grouping?.names.length ? grouping : undefined;
  };
  const ids = roles.includes("id")
    ? decodeColumn(columns[roles.indexOf("id")])
    : lines.map(() => "");
  for (let i = ids.indexOf(""); i >= 0; i = ids.indexOf("", i + 1)) ids[i] = String(i + 1);
  const populations = getGrouping("population");
  const reportingGroups = getGrouping("reporting-group");
  const sampleTypes = getGrouping("sample-type");
  const isReference = sampleTypes && getReferenceFlags(sampleTypes, lines);

  const split = findSplitPopulation({ populations, reportingGroups, isReference });
  if (split) throw new InputError({ line: lines[split.individual], ...split.problem });
  return {
    ids,
    populations,
    reportingGroups,
    isReference,
    labels: new Map(headings.map((heading, i) => [heading, groupings[i]])),
  };
}

/** True for a baseline's sample type, false for a mixture's, and undefined for any other. */
export function parseSampleType(type: string): boolean | undefined {
  if (/^(reference|baseline)$/i.test(type)) return true;
  return /^(mixture|catch)$/i.test(type) ? false : undefined;
}

function getReferenceFlags({ names, index }: Grouping, lines: number[]): boolean[] {
  const typeFlags = names.map(parseSampleType);
  const isReference = new Array<boolean>(index.length);
  for (let i = 0; i < index.length; i++) {
    const flag = typeFlags[index[i]];
    if (flag === undefined) {
      throw new InputError({
        line: lines[i],
        found: `The sample type is ${quoteText(names[index[i]] ?? "")}.`,
        fix: "Use reference or mixture, or give the column the role label.",
      });
    }
    isReference[i] = flag;
  }
  return isReference;
}
