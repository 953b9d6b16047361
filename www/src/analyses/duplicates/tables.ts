import type { Report } from "../../model/report.ts";
import { createTable, type ResultTable } from "../../model/result-table.ts";
import { getGroupName } from "../shared/subjects.ts";

export function createDuplicatesTables({
  result,
  subjects: { ids, populations },
}: Report<"duplicates">): ResultTable[] {
  return [
    createTable(
      { name: "duplicates", title: "Look-alike pairs", isSummary: result.pairs.length > 0 },
      result.pairs,
      [
        { heading: "First", getValue: ({ first }) => ids[first] },
        { heading: "Second", getValue: ({ second }) => ids[second] },
        populations && {
          heading: "First's sample",
          getValue: ({ first }) => getGroupName(populations, first),
        },
        populations && {
          heading: "Second's sample",
          getValue: ({ second }) => getGroupName(populations, second),
        },
        { heading: "Loci shared", getValue: ({ shared }) => shared },
        { heading: "Matching", getValue: ({ matching }) => matching },
        {
          heading: "By chance",
          getValue: ({ improbable }) => (improbable ? "improbable" : "possible"),
        },
      ],
    ),
  ];
}
