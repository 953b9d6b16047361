import { createFixedFormatter, formatPercent } from "../../model/number-format.ts";
import { UNASSIGNED_LABEL } from "../../model/population-names.ts";
import type { Report } from "../../model/report.ts";
import { createMatrixTable, createTable, type ResultTable } from "../../model/result-table.ts";

export function createAssignTables({ result, subjects: { ids } }: Report<"assign">): ResultTable[] {
  const { groups, collections, groupOf, individuals, byGroup, byCollection, curves, mislabelled } =
    result;
  const createFishTable = (name: string, title: string, rows: number[]) =>
    createTable({ name, title, getIndividual: (row) => rows[row] }, rows, [
      { heading: "Individual", getValue: (i) => ids[i] },
      { heading: "Collection", getValue: (i) => collections[individuals[i].collection ?? -1] },
      {
        heading: "Group",
        getValue: (i) => groups[groupOf[individuals[i].collection ?? -1]],
        isPopulation: true,
      },
      {
        heading: "Best group",
        getValue: (i) => individuals[i].bestGroup ?? UNASSIGNED_LABEL,
        isPopulation: true,
      },
      {
        heading: "Probability",
        getValue: (i) => individuals[i].probabilities[0]?.probability,
        formatValue: createFixedFormatter(3),
      },
      { heading: "Best collection", getValue: (i) => individuals[i].bestCollection },
      {
        heading: "P(own group)",
        getValue: (i) => individuals[i].ownGroupProbability,
        formatValue: createFixedFormatter(3),
      },
      {
        heading: "Own log-likelihood",
        getValue: (i) => individuals[i].ownLogLikelihood,
        isDetail: true,
      },
      {
        heading: "Own z",
        getValue: (i) => individuals[i].ownZ,
        formatValue: createFixedFormatter(2),
      },
      {
        heading: "Best z",
        getValue: (i) => individuals[i].bestZ,
        formatValue: createFixedFormatter(2),
      },
    ]);
  const points = curves.flatMap(({ points }, g) =>
    points.map((point) => ({ ...point, groupIndex: g })),
  );
  return [
    createTable(
      {
        name: "groups",
        title: "Groups",
        note: "The cut-off is the lowest probability at which calls to the group reach the least precision.",
        isSummary: true,
      },
      groups,
      [
        { heading: "Group", getValue: (name) => name, isPopulation: true },
        {
          heading: "Fish",
          getValue: (_, g) => byGroup.counts[g].reduce((sum, count) => sum + count, 0),
        },
        { heading: "Recall", getValue: (_, g) => byGroup.recall[g], formatValue: formatPercent },
        {
          heading: "Precision",
          getValue: (_, g) => curves[g].points[0]?.precision,
          formatValue: formatPercent,
        },
        {
          heading: "Suggested cut-off",
          getValue: (_, g) => curves[g].suggested?.cutOff,
          formatValue: createFixedFormatter(2),
        },
        {
          heading: "Recall there",
          getValue: (_, g) => curves[g].suggested?.recall,
          formatValue: formatPercent,
        },
      ],
    ),
    createFishTable("fish", "Each fish", [...ids.keys()]),
    createFishTable(
      "mislabelled",
      "Likely mislabelled",
      mislabelled.map(({ individual }) => individual),
    ),
    createMatrixTable(
      { name: "confusion-groups", title: "Confusion by group" },
      ["Labelled", groups],
      groups,
      byGroup.counts,
    ),
    createMatrixTable(
      { name: "confusion-collections", title: "Confusion by collection" },
      ["Labelled", collections],
      collections,
      byCollection.counts,
    ),
    createTable({ name: "cut-offs", title: "Cut-offs" }, points, [
      { heading: "Group", getValue: ({ groupIndex }) => groups[groupIndex], isPopulation: true },
      {
        heading: "Cut-off",
        getValue: ({ cutOff }) => cutOff,
        formatValue: createFixedFormatter(2),
      },
      { heading: "Called", getValue: ({ called }) => called },
      { heading: "Precision", getValue: ({ precision }) => precision, formatValue: formatPercent },
      { heading: "Recall", getValue: ({ recall }) => recall, formatValue: formatPercent },
    ]),
  ];
}
