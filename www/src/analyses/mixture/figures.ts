import * as Plot from "@observablehq/plot";
import { createChart, createLegendEntries } from "../../charts/chart.ts";
import type { Figure } from "../../charts/figure.ts";
import { drawIntervalChart } from "../../charts/intervals.ts";
import {
  createXAxisLabel,
  estimateLabelWidth,
  formatPercentTick,
  truncateLabel,
} from "../../charts/labels.ts";
import {
  type BarPanel,
  createStackedBarFigure,
  sortByLargestSegment,
} from "../../charts/stacked-bars.ts";
import type { View } from "../../model/appearance.ts";
import type { MixtureEstimate } from "../../model/engine-types.ts";
import { formatCount, formatPercent } from "../../model/number-format.ts";
import { UNKNOWN_LABEL } from "../../model/population-names.ts";
import type { Report } from "../../model/report.ts";
import type { AnalysisFigures } from "../shared/analysis-figures.ts";
import { createTraceFigure, createZScoreFigure } from "./diagnostic-figures.ts";
import { rankGroups } from "./group-ranking.ts";
import { createCatchRows, formatFishCount } from "./season.ts";
import { createGroupRows, getSelectedMixture } from "./tables.ts";

const MIN_PLOTTED_SHARE = 0.005;
const OTHER_GROUPS_LABEL = "Other groups";

export const FIGURES: AnalysisFigures<"mixture"> = { analysis: "mixture", createFigures };

function createFigures(report: Report<"mixture">, view: View): Figure[] {
  const mixture = getSelectedMixture(report, view);
  const hasSeveralMixtures = report.result.mixtures.length > 1;
  const titleSuffix = hasSeveralMixtures ? ` of ${mixture.name}` : "";
  return [
    ...(hasSeveralMixtures ? [createCompositionFigure(report)] : []),
    createIntervalFigure(report, mixture, titleSuffix),
    ...createSeasonFigures(report),
    createOriginFigure(report, mixture, titleSuffix),
    createZScoreFigure(mixture, titleSuffix),
    createTraceFigure(mixture, titleSuffix),
  ];
}

function createIntervalFigure(
  { settings }: Report<"mixture">,
  mixture: MixtureEstimate,
  titleSuffix: string,
): Figure {
  const rows = createGroupRows(mixture, settings.closed);
  const plottedRows = rows.filter(
    ({ name, mean }) => rows.length <= 10 || mean >= MIN_PLOTTED_SHARE || name === UNKNOWN_LABEL,
  );
  const omittedCount = rows.length - plottedRows.length;
  return {
    name: "composition",
    title: `Composition${titleSuffix}`,
    caption: `Means and ${formatPercent(settings.level, 0)} intervals, from ${formatCount(mixture.size, "fish", "fish")}.${omittedCount > 0 ? ` The table has ${formatCount(omittedCount, "more group")}, each under ${formatPercent(MIN_PLOTTED_SHARE)}.` : ""}`,
    tableName: "groups",
    drawChart: (context) => drawIntervalChart(plottedRows, "Share of the catch", context),
  };
}

function createCompositionFigure({ result: { mixtures }, settings }: Report<"mixture">): Figure {
  const majorGroups = rankGroups(mixtures)
    .filter(({ maxShare }) => maxShare >= 0.02)
    .slice(0, 12);
  return {
    name: "composition-by-mixture",
    title: "Composition across mixtures",
    caption: "Mean shares, with the mixtures in the order of the data.",
    tableName: "groups",
    drawChart({ width, style }) {
      const groups = style.sortItems(majorGroups, ({ name }) => name);
      const segments = mixtures.flatMap(({ groups: shares, unknown }, y) => {
        const groupSegments = groups.map(({ name, index }) => ({
          y,
          name,
          share: shares[index].mean,
        }));
        const otherShare = groupSegments.reduce(
          (remainder, { share }) => remainder - share,
          1 - unknown.mean,
        );
        return [
          ...groupSegments,
          { y, name: OTHER_GROUPS_LABEL, share: Math.max(0, otherShare) },
          { y, name: UNKNOWN_LABEL, share: unknown.mean },
        ];
      });
      const names = [
        ...groups.map(({ name }) => name),
        OTHER_GROUPS_LABEL,
        ...(settings.closed ? [] : [UNKNOWN_LABEL]),
      ];
      return createChart(
        {
          width,
          height: 30 * mixtures.length + 52,
          marginTop: 6,
          marginBottom: 44,
          marginLeft: estimateLabelWidth(mixtures.map(({ name }) => name)),
          x: {
            ...createXAxisLabel("Share of the catch"),
            domain: [0, 1],
            tickFormat: formatPercentTick,
          },
          y: {
            type: "band",
            label: null,
            tickSize: 0,
            tickFormat: (y: number) => truncateLabel(mixtures[y].name),
          },
          marks: [
            Plot.barX(segments, {
              y: "y",
              x: "share",
              fill: ({ name }) => style.getColour(name),
              title: ({ name, share }) => `${style.getLabel(name)}: ${formatPercent(share)}`,
              tip: true,
            }),
          ],
        },
        createLegendEntries(names, style),
      );
    },
  };
}

function createSeasonFigures(report: Report<"mixture">): Figure[] {
  const { season } = report.result;
  if (!season?.harvest) return [];
  const rows = createCatchRows(report, season.catch).filter(
    ({ mean }) => mean >= MIN_PLOTTED_SHARE * season.harvest,
  );
  const caption = `Means and ${formatPercent(report.settings.level, 0)} intervals, over the strata that have a harvest. The table has the minor groups.`;
  const formatters = {
    formatTick: formatFishCount,
    formatMean: formatFishCount,
    formatBound: formatFishCount,
  };
  return [
    {
      name: "season",
      title: "Season's catch",
      caption,
      tableName: "season",
      drawChart: (context) => drawIntervalChart(rows, "Fish", context, formatters),
    },
  ];
}

function createOriginFigure(
  { result, subjects: { ids } }: Report<"mixture">,
  { fish, groups }: MixtureEstimate,
  titleSuffix: string,
): Figure {
  const originByIndividual = new Map(fish.map((origin) => [origin.individual, origin]));
  const names = [...rankGroups(result.mixtures).map(({ name }) => name), UNKNOWN_LABEL];
  const panel: BarPanel = {
    label: "",
    getSegments(individual) {
      const { groups: mostProbableGroups = [], unknown = 0 } =
        originByIndividual.get(individual) ?? {};
      return [
        ...mostProbableGroups.map(({ index, probability }): [string, number] => [
          groups[index].name,
          probability,
        ]),
        [UNKNOWN_LABEL, unknown],
      ];
    },
  };
  return createStackedBarFigure(
    {
      name: "origins",
      title: `Origin of each fish${titleSuffix}`,
      caption:
        "One bar for each fish: the probability of its three likeliest groups, and of an unknown stock.",
      tableName: "fish",
    },
    {
      panels: [panel],
      names,
      order: sortByLargestSegment([...originByIndividual.keys()], names, panel),
      ids,
    },
  );
}
