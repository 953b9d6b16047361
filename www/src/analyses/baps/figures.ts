import type { Figure } from "../../charts/figure.ts";
import { drawCountHeatMap } from "../../charts/heat-map.ts";
import { drawIntervalChart } from "../../charts/intervals.ts";
import {
  type BarPanel,
  createStackedBarFigure,
  sortByLargestSegment,
} from "../../charts/stacked-bars.ts";
import { formatPercent } from "../../model/number-format.ts";
import { createClusterNames } from "../../model/population-names.ts";
import type { Report } from "../../model/report.ts";
import type { AnalysisFigures } from "../shared/analysis-figures.ts";
import { listIndividuals } from "../shared/subjects.ts";
import {
  getUnitsByIndividual,
  hasReportingGroups,
  listNonEmptySources,
  sortByCount,
} from "./sources.ts";

/** Smaller probabilities are skipped: the sum of thousands is under one pixel. */
const MIN_PROBABILITY = 1e-7;

export const FIGURES: AnalysisFigures<"baps"> = { analysis: "baps", createFigures };

function createFigures(report: Report<"baps">): Figure[] {
  const { groups, sources, withoutBaseline } = report.result;
  const { ids, populations: sites, baselineIndividuals } = report.subjects;
  const rankedGroups = sortByCount(groups);
  const names = rankedGroups.map(({ name }) => name);
  const units = getUnitsByIndividual(report);
  const panel: BarPanel = {
    label: "",
    getSegments(individual) {
      const probabilities = units[individual]?.probabilities ?? [];
      const shares = new Map<string, number>();
      for (let source = 0; source < probabilities.length; source++) {
        if (probabilities[source] < MIN_PROBABILITY) continue;
        const { name } = groups[sources[source].group];
        shares.set(name, (shares.get(name) ?? 0) + probabilities[source]);
      }
      return [...shares];
    },
  };
  const barFigure = createStackedBarFigure(
    {
      name: "membership",
      title: "Assignment probability",
      caption:
        "One bar for each individual, given where all others are. A gap is the probability of a cluster of its own. This is not ancestry.",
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
  if (baselineIndividuals === null) return [barFigure];

  const nonEmptyGroups = rankedGroups.filter(({ proportion }) => proportion.count > 0);
  const proportionFigure: Figure = {
    name: "proportions",
    title: "Proportions in the best partition",
    caption: `Means and ${formatPercent(report.settings.level, 0)} intervals, taking the partition as known. Sources with no fish are left out.`,
    tableName: hasReportingGroups(report) ? "groups" : "proportions",
    drawChart: (context) =>
      drawIntervalChart(
        nonEmptyGroups.map(({ name, proportion }) => ({ name, ...proportion })),
        "Share of the catch",
        context,
      ),
  };
  if (!withoutBaseline) return [proportionFigure, barFigure];

  const nonEmptySources = listNonEmptySources(report);
  const comparisonFigure: Figure = {
    name: "without-baseline",
    title: "With and without the baseline",
    caption:
      "Rows are sources with the baseline, and columns are clusters without it. A row that splits in two may hide an unsampled stock.",
    tableName: "without-baseline",
    drawChart: (context) =>
      drawCountHeatMap(
        nonEmptySources.map((source) => sources[source].name),
        createClusterNames(withoutBaseline.k),
        nonEmptySources.map((source) => withoutBaseline.counts[source]),
        context,
      ),
  };
  return [proportionFigure, barFigure, comparisonFigure];
}
