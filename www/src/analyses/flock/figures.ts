import * as Plot from "@observablehq/plot";
import { createChart } from "../../charts/chart.ts";
import { ACCENT_COLOUR, type Figure, MUTED_COLOUR } from "../../charts/figure.ts";
import { drawHeatMap } from "../../charts/heat-map.ts";
import { createXAxisLabel, createYAxisLabel } from "../../charts/labels.ts";
import {
  type BarPanel,
  createStackedBarFigure,
  sortByLargestSegment,
} from "../../charts/stacked-bars.ts";
import type { View } from "../../model/appearance.ts";
import type { FlockAtK, SiteAssociation } from "../../model/engine-types.ts";
import { createFixedFormatter } from "../../model/number-format.ts";
import { createClusterNames } from "../../model/population-names.ts";
import type { Report } from "../../model/report.ts";
import type { AnalysisFigures } from "../shared/analysis-figures.ts";
import { listIndividuals } from "../shared/subjects.ts";
import { getSelectedFit } from "./choices.ts";

export const FIGURES: AnalysisFigures<"flock"> = { analysis: "flock", createFigures };

function createFigures(report: Report<"flock">, view: View): Figure[] {
  const fit = getSelectedFit(report, view);
  const { k, allocation } = fit;
  if (!allocation) return [createPlateauRecordFigure(report)];
  const names = createClusterNames(k);
  const panel: BarPanel = {
    label: `k = ${k}`,
    getSegments: (i) => allocation.individuals[i]?.probabilities.map((p, c) => [names[c], p]) ?? [],
  };
  const { ids, populations: sites } = report.subjects;
  const barFigure = createStackedBarFigure(
    {
      name: "membership",
      title: `Assignment probability at k = ${k}`,
      caption:
        "One bar for each individual, scored with itself left out. FLOCK places whole individuals, so this is not ancestry.",
      tableName: "allocation",
    },
    {
      panels: [panel],
      names,
      order: sortByLargestSegment(listIndividuals(report), names, panel),
      sites,
      ids,
    },
  );
  const siteFigures =
    allocation.sites && allocation.sites.names.length > 1
      ? [createSiteFigure(allocation.sites, names)]
      : [];
  return [barFigure, createPlateauRecordFigure(report), createPlateauFigure(fit), ...siteFigures];
}

function createPlateauRecordFigure({
  result: { byK, longPlateau },
  settings,
}: Report<"flock">): Figure {
  const plateaus = byK.flatMap(({ k, plateaus }) => plateaus.map((runCount) => ({ k, runCount })));
  const isLongPlateau = (runCount: number) => runCount >= longPlateau;
  return {
    name: "plateau-record",
    title: "Plateau record",
    caption: "Each block is a set of runs that ended in the same partition.",
    tableName: "plateaus",
    isHalfWidth: true,
    drawChart: ({ width }) =>
      createChart(
        {
          width,
          height: 260,
          marginTop: 10,
          marginBottom: 44,
          x: {
            ...createXAxisLabel("k"),
            type: "band",
            domain: byK.map(({ k }) => k),
            padding: byK.length < 3 ? 0.7 : 0.25,
          },
          y: { ...createYAxisLabel("Runs"), domain: [0, settings.runs], grid: true },
          marks: [
            Plot.barY(plateaus, {
              x: "k",
              y: "runCount",
              fill: ({ runCount }) => (isLongPlateau(runCount) ? ACCENT_COLOUR : MUTED_COLOUR),
              insetTop: 1,
            }),
            Plot.textY(
              plateaus,
              Plot.stackY({
                x: "k",
                y: "runCount",
                text: ({ runCount }) => (isLongPlateau(runCount) ? `${runCount}` : ""),
                fill: "white",
              }),
            ),
            Plot.ruleY([0]),
          ],
        },
        [
          { label: `${longPlateau} runs or more`, colour: ACCENT_COLOUR },
          { label: "Fewer", colour: MUTED_COLOUR },
        ],
      ),
  };
}

function createPlateauFigure({ k, runs }: FlockAtK): Figure {
  const rankedRuns = runs
    .filter((run) => run.meanLlod !== null)
    .sort((a, b) => Number(b.meanLlod) - Number(a.meanLlod));
  const createDotMark = (isInPlateau: boolean, options: Plot.DotOptions) =>
    Plot.dot(rankedRuns, {
      filter: ({ plateau }) => (plateau !== null) === isInPlateau,
      x: (_, rank) => rank + 1,
      y: "meanLlod",
      ...options,
    });
  return {
    name: "plateaus",
    title: `Plateaus at k = ${k}`,
    caption: "Completed runs, by mean LLOD. Runs that ended alike lie level with each other.",
    tableName: "runs",
    isHalfWidth: true,
    drawChart: ({ width }) =>
      createChart(
        {
          width,
          height: 260,
          marginTop: 10,
          marginLeft: 62,
          marginBottom: 44,
          x: { ...createXAxisLabel("Rank of run"), domain: [0, runs.length + 1] },
          y: {
            ...createYAxisLabel("Mean LLOD"),
            grid: true,
            nice: true,
            domain: [
              0.98 * Number(rankedRuns.at(-1)?.meanLlod),
              1.02 * Number(rankedRuns[0].meanLlod),
            ],
          },
          marks: [
            createDotMark(true, { symbol: "square", fill: ACCENT_COLOUR, r: 3.5 }),
            createDotMark(false, { fill: MUTED_COLOUR, r: 2.5 }),
          ],
        },
        [
          { label: "In a plateau", colour: ACCENT_COLOUR },
          { label: "Alone", colour: MUTED_COLOUR, symbol: "circle" },
        ],
      ),
  };
}

function createSiteFigure(
  { names, meanLog10Likelihoods: means }: SiteAssociation,
  columns: string[],
): Figure {
  return {
    name: "site-map",
    title: "Mean log10 likelihood by site",
    caption:
      "How well each site's individuals fit each cluster, on average. Darker is better. These are not ancestry proportions.",
    tableName: "site-likelihoods",
    isHalfWidth: columns.length <= 4,
    drawChart(context) {
      const order = context.style.sortItems([...names.keys()], (site) => names[site]);
      const getValue = (row: number, cluster: number) => means[order[row]]?.[cluster];
      return drawHeatMap(
        {
          rows: order.map((site) => names[site]),
          columns,
          getValue,
          formatValue: createFixedFormatter(1),
        },
        context,
      );
    },
  };
}
