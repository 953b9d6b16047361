// File summaries for the page and `inspect`, small enough to post between threads.
import { countDataset, type DatasetCounts } from "../formats/dataset/counts.ts";
import type { ParsedFile } from "../formats/side-table.ts";
import type { Dataset } from "../model/dataset.ts";
import type { FileRole } from "../model/inputs.ts";
import type { Preview } from "../model/preview.ts";
import { getPopulationGroups } from "./load-study.ts";

/** The detected format and layout of one file. */
export interface FileSummary {
  format: string;
  preview: Preview;
  /** The role that the contents imply, if any. */
  role?: FileRole;
}

/** A genotype file with its side tables joined and its edits applied. */
export interface DatasetSummary {
  counts: DatasetCounts;
  populations: { name: string; size: number; group?: string }[];
  labels: string[];
}

export function describeFile(parsed: ParsedFile): FileSummary {
  if (parsed.kind === "side-table") {
    const { kind, preview } = parsed.table;
    return { format: kind === "labels" ? "side table" : "PLINK map", preview, role: "labels" };
  }
  const { format, preview, dataset } = parsed.reading;
  const referenceFlags = dataset.isReference;
  return {
    format,
    preview,
    role: referenceFlags && (referenceFlags.includes(false) ? "sample" : "baseline"),
  };
}

export function describeDataset(dataset: Dataset): DatasetSummary {
  const groups = getPopulationGroups(dataset);
  const populations = (dataset.populations?.names ?? []).map((name, population) => ({
    name,
    size: 0,
    group: groups?.names[groups.index[population]],
  }));
  for (const population of dataset.populations?.index ?? []) {
    if (population >= 0) populations[population].size++;
  }
  return { counts: countDataset(dataset), populations, labels: [...dataset.labels.keys()] };
}
