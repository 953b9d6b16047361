import { createCurveFigure } from "../../charts/curves.ts";
import type { Figure } from "../../charts/figure.ts";
import { drawCountHeatMap } from "../../charts/heat-map.ts";
import { createShareAxis, createXAxisLabel } from "../../charts/labels.ts";
import type { View } from "../../model/appearance.ts";
import type { Report } from "../../model/report.ts";
import type { AnalysisFigures } from "../shared/analysis-figures.ts";

export const FIGURES: AnalysisFigures<"assign"> = { analysis: "assign", createFigures };

function createFigures({ result }: Report<"assign">, view: View): Figure[] {
  const { groups, collections, byGroup, byCollection, curves } = result;
  const createConfusionFigure = (level: string, names: string[], counts: number[][]): Figure => ({
    name: `confusion-${level}s`,
    title: `Confusion by ${level}`,
    caption: `Rows are the ${level} that fish are labelled with, and columns the one they are assigned to. Shading is the share of the row.`,
    tableName: `confusion-${level}s`,
    drawChart: (context) => drawCountHeatMap(names, names, counts, context),
  });
  const { points } = curves[groups.indexOf(view.group)];
  const cutOffFigure = createCurveFigure(
    {
      name: "cut-offs",
      title: `Cut-offs for ${view.group}`,
      caption: "A higher cut-off makes calls on single fish surer, and fewer.",
      tableName: "cut-offs",
    },
    { ...createXAxisLabel("Probability cut-off"), domain: [0, 1] },
    createShareAxis("Share"),
    points.map(({ cutOff }) => cutOff),
    {
      Precision: points.map(({ precision }) => precision),
      Recall: points.map(({ recall }) => recall),
    },
  );
  const collectionFigures =
    collections.length > groups.length
      ? [createConfusionFigure("collection", collections, byCollection.counts)]
      : [];
  return [
    createConfusionFigure("group", groups, byGroup.counts),
    cutOffFigure,
    ...collectionFigures,
  ];
}
