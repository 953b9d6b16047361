import * as Plot from "@observablehq/plot";
import { createChart } from "../../charts/chart.ts";
import { ACCENT_COLOUR, type Figure } from "../../charts/figure.ts";
import { drawHeatMap } from "../../charts/heat-map.ts";
import { createXAxisLabel, createYAxisLabel, formatPercentTick } from "../../charts/labels.ts";
import { createPcaFigures } from "../../charts/pca.ts";
import { drawTreeChart } from "../../charts/tree.ts";
import type { PairwiseSummary } from "../../model/engine-types.ts";
import { createFixedFormatter } from "../../model/number-format.ts";
import type { Report } from "../../model/report.ts";
import type { AnalysisFigures } from "../shared/analysis-figures.ts";

export const FIGURES: AnalysisFigures<"summary"> = { analysis: "summary", createFigures };

function createFigures({ result, subjects: { ids, populations } }: Report<"summary">): Figure[] {
  const names = result.populations.map(({ name }) => name);
  const getSampleName = (individual: number) => names[populations?.index[individual] ?? 0];
  return [
    createCallRateFigure("individuals", "Individuals", result.individualCallRates),
    createCallRateFigure(
      "loci",
      "Loci",
      result.loci.map(({ callRate }) => callRate),
    ),
    ...createPcaFigures(
      result.pca,
      { caption: "Individuals by their sample.", tableName: "individuals" },
      { ids, names, getName: getSampleName },
    ),
    ...(result.pairwise ? createPairwiseFigures(result.pairwise, names) : []),
  ];
}

function createCallRateFigure(tableName: string, axisLabel: string, rates: number[]): Figure {
  const binCount = 50;
  const counts = new Array<number>(binCount).fill(0);
  for (const rate of rates) counts[Math.min(binCount - 1, Math.floor(rate * binCount))]++;
  return {
    name: `call-rate-${tableName}`,
    title: `Call rate of ${tableName}`,
    caption: "On a square-root scale, so that a few poor ones show.",
    tableName,
    isHalfWidth: true,
    drawChart: ({ width }) =>
      createChart({
        width,
        height: 190,
        marginTop: 10,
        marginLeft: 70,
        marginBottom: 44,
        x: {
          ...createXAxisLabel("Call rate"),
          domain: [0, 1],
          tickFormat: formatPercentTick,
          ticks: 5,
        },
        y: { ...createYAxisLabel(axisLabel), type: "sqrt", grid: true, ticks: 4 },
        marks: [
          Plot.rectY(counts, {
            x1: (_, bin) => bin / binCount,
            x2: (_, bin) => (bin + 1) / binCount,
            y: (count) => count,
            fill: ACCENT_COLOUR,
            insetLeft: 1,
          }),
          Plot.ruleY([0]),
        ],
      }),
  };
}

function createPairwiseFigures(pairwise: PairwiseSummary, names: string[]): Figure[] {
  const { nodes, order } = pairwise.tree;
  const orderedNames = order.map((population) => names[population]);
  const treeNodes = nodes.map(({ parent, depth, row, population }) => ({
    parent,
    x: depth,
    row,
    name: names[population ?? -1],
  }));
  const tree: Figure = {
    name: "tree",
    title: "Tree of populations",
    caption: "By neighbour joining, rooted at its midpoint.",
    tableName: "da",
    isHalfWidth: names.length <= 25,
    drawChart: (context) => drawTreeChart(treeNodes, "Nei's DA", context),
  };
  const heatMaps = (["fst", "da"] as const).map((distance): Figure => {
    const getValue = (row: number, column: number) =>
      row === column ? null : pairwise[distance][order[row]][order[column]];
    return {
      name: distance,
      title: `Pairwise ${distance.toUpperCase()}`,
      caption: "Populations are in the order of the tree.",
      tableName: distance,
      isHalfWidth: names.length <= 7,
      drawChart: (context) =>
        drawHeatMap(
          {
            rows: orderedNames,
            columns: orderedNames,
            getValue,
            formatValue: createFixedFormatter(3),
          },
          context,
        ),
    };
  });
  return names.length > 2 ? [tree, ...heatMaps] : [];
}
