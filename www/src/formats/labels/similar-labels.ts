import type { Dataset } from "../../model/dataset.ts";
import { formatTruncatedList } from "../../model/text-format.ts";
import { findDuplicateNames } from "../dataset/names.ts";

/**
 * Warns of names that differ only in case or punctuation, which would split one population or
 * reporting group in two.
 */
export function checkSimilarLabels({ populations, reportingGroups }: Dataset): string[] {
  const normalizeLabel = (name: string) =>
    name
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[\s._-]+/g, " ")
      .trim();
  return [populations, reportingGroups].flatMap((grouping) => {
    const names = grouping?.names ?? [];
    const duplicates = new Set(findDuplicateNames(names.map(normalizeLabel)));
    const similarNames = names.filter((name) => duplicates.has(normalizeLabel(name)));
    return similarNames.length > 0
      ? [
          `These names differ only in letter case or punctuation, and were kept apart: ${formatTruncatedList(similarNames)}.`,
        ]
      : [];
  });
}
