import * as Plot from "@observablehq/plot";
import { createChart } from "../../charts/chart.ts";
import { ACCENT_COLOUR, type Figure, type FigureMetadata } from "../../charts/figure.ts";
import { drawCountHeatMap } from "../../charts/heat-map.ts";
import { createXAxisLabel, createYAxisLabel } from "../../charts/labels.ts";
import { createPcaFigures } from "../../charts/pca.ts";
import { type BarPanel, createStackedBarFigure } from "../../charts/stacked-bars.ts";
import { drawTreeChart, type TreeNode } from "../../charts/tree.ts";
import type { View } from "../../model/appearance.ts";
import type { ClustersResult } from "../../model/engine-types.ts";
import { createClusterNames, UNASSIGNED_LABEL } from "../../model/population-names.ts";
import type { Report } from "../../model/report.ts";
import type { AnalysisFigures } from "../shared/analysis-figures.ts";
import { getSelectedFit } from "./choices.ts";

export const FIGURES: AnalysisFigures<"cluster"> = { analysis: "cluster", createFigures };

function createFigures(report: Report<"cluster">, view: View): Figure[] {
  const { result, pca, subjects } = report;
  const { k, assignment, siteCounts } = getSelectedFit(report, view);
  const names = createClusterNames(k);
  const getClusterName = (individual: number) =>
    names[assignment[individual] ?? -1] ?? UNASSIGNED_LABEL;
  const figures = [
    ...(k > 1 ? [createBarFigure(report, view, k)] : []),
    createEvidenceFigure(result),
    ...(pca
      ? createPcaFigures(
          pca,
          { caption: `Individuals by their cluster at K = ${k}.`, tableName: "memberships" },
          { ids: subjects.ids, names, getName: getClusterName },
        )
      : []),
    ...(result.tree.length > 1 ? [createTreeFigure(result)] : []),
  ];
  const { sites } = result;
  if (k > 1 && siteCounts && sites && sites.length > 1) {
    figures.push({
      name: "sites",
      title: "Clusters against samples",
      caption:
        "Individuals of each sample in each cluster. The samples' labels played no part in the clustering.",
      tableName: "sites",
      isHalfWidth: k <= 8,
      drawChart: (context) => drawCountHeatMap(sites, names, siteCounts, context),
    });
  }
  return figures;
}

function createBarFigure(
  { result, subjects }: Report<"cluster">,
  view: View,
  selectedK: number,
): Figure {
  const isAncestry = view.bars === "ancestry";
  const maxKDistance = { one: 0, near: 1 }[view.panels] ?? Infinity;
  const fits = result.byK.filter(({ k }) => k > 1 && Math.abs(k - selectedK) <= maxKDistance);
  const names = createClusterNames(fits.at(-1)?.k ?? 0);
  const panels = fits.map(({ k, memberships, ancestry }): BarPanel => {
    const rows = (isAncestry && ancestry) || memberships;
    return { label: `K = ${k}`, getSegments: (i) => rows[i].map((share, c) => [names[c], share]) };
  });
  const sites = view.order === "cluster" ? null : subjects.populations;
  const metadata: FigureMetadata = isAncestry
    ? {
        name: "ancestry",
        title: "Ancestry proportions",
        caption: "One bar for each individual: the share of its genome from each cluster.",
        tableName: "ancestry",
      }
    : {
        name: "membership",
        title: "Membership probability",
        caption:
          "One bar for each individual: the probability that it belongs wholly to each cluster. This is not ancestry.",
        tableName: "memberships",
      };
  return createStackedBarFigure(metadata, {
    panels,
    names,
    order: result.order,
    sites,
    ids: subjects.ids,
  });
}

function createEvidenceFigure({ byK, chosenK }: ClustersResult): Figure {
  const channels = { x: "k", y: "logEvidence" };
  return {
    name: "evidence",
    title: "Evidence for each K",
    caption:
      "The natural log of the Bayes factor against one population. The ring marks the K chosen.",
    tableName: "evidence",
    isHalfWidth: true,
    drawChart: ({ width }) =>
      createChart({
        width,
        height: 360,
        marginTop: 12,
        marginLeft: 68,
        marginBottom: 44,
        x: {
          ...createXAxisLabel("K"),
          interval: 1,
          tickFormat: "d",
          inset: 14,
          ticks: Math.min(byK.length, 12),
        },
        y: { ...createYAxisLabel("Log evidence"), grid: true, nice: true },
        marks: [
          Plot.ruleY([0], { strokeOpacity: 0.4 }),
          Plot.line(byK, { ...channels, stroke: ACCENT_COLOUR }),
          Plot.dot(byK, { ...channels, fill: ACCENT_COLOUR, tip: true }),
          Plot.dot([byK[chosenK - 1]], { ...channels, r: 8 }),
        ],
      }),
  };
}

function createTreeFigure({ tree: joins, chosenK }: ClustersResult): Figure {
  const leafOrder = joins.at(-1)?.clusters ?? [];
  const nodes: TreeNode[] = createClusterNames(chosenK).map((name, c) => ({
    name,
    parent: null,
    x: 0,
    row: leafOrder.indexOf(c),
  }));
  for (const { children, fst } of joins) {
    for (const child of children) nodes[child].parent = nodes.length;
    nodes.push({
      parent: null,
      x: Math.max(0, fst),
      row: (nodes[children[0]].row + nodes[children[1]].row) / 2,
    });
  }
  return {
    name: "tree",
    title: "How the clusters nest",
    caption: `The ${chosenK} clusters, joined by their mean FST.`,
    tableName: "clusters",
    isHalfWidth: true,
    drawChart: (context) => drawTreeChart(nodes, "FST", context, true),
  };
}
