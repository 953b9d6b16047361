import * as Plot from "@observablehq/plot";
import { createChart } from "../../charts/chart.ts";
import { createCurveFigure, SMALL_CHART_LAYOUT } from "../../charts/curves.ts";
import { ACCENT_COLOUR, type Figure, MUTED_COLOUR } from "../../charts/figure.ts";
import { createShareAxis, createXAxisLabel, formatPercentTick } from "../../charts/labels.ts";
import type { View } from "../../model/appearance.ts";
import type { TrialEstimate } from "../../model/engine-types.ts";
import { formatPercent } from "../../model/number-format.ts";
import type { Report } from "../../model/report.ts";
import type { AnalysisFigures } from "../shared/analysis-figures.ts";
import { createMissingGroupFigure, createPureTestFigure } from "./group-figures.ts";

export const FIGURES: AnalysisFigures<"evaluate"> = { analysis: "evaluate", createFigures };

function createFigures({ result, settings }: Report<"evaluate">, view: View): Figure[] {
  const { groups, pure, proof, mixtures, sweep, loci, sampleSizes, unknown } = result;
  const selectedGroup = groups.findIndex(({ name }) => name === view.group);
  const figures = [
    (pure || proof) && createPureTestFigure(result),
    sweep &&
      createEstimateFigure(
        "sweep",
        `${view.group} from 1% to 100%`,
        sweep[selectedGroup].points.flatMap(({ replicates }) => replicates),
        settings.level,
      ),
    mixtures &&
      createEstimateFigure(
        "mixtures",
        `${view.group} in realistic mixtures`,
        mixtures.estimates[selectedGroup],
        settings.level,
      ),
    loci &&
      createCurveFigure(
        {
          name: "loci",
          title: "Accuracy against the number of loci",
          caption: "Of single fish, by group. Loci were ranked on other fish than these.",
          tableName: "loci",
        },
        { ...createXAxisLabel("Loci"), zero: true },
        { ...createShareAxis("Assigned to own group"), domain: [0, 1] },
        loci.points.map(({ loci }) => loci),
        {
          "Best loci": loci.points.map(({ accuracy }) => accuracy),
          "Random loci": loci.points.map(({ randomAccuracy }) => randomAccuracy),
        },
      ),
    sampleSizes &&
      createCurveFigure(
        {
          name: "sample-sizes",
          title: "Precision against sample size",
          caption: "The root mean square error of a group's share, in realistic mixtures.",
          tableName: "sample-sizes",
        },
        { ...createXAxisLabel("Fish sampled from the catch"), zero: true },
        createShareAxis("Error"),
        sampleSizes.map(({ size }) => size),
        {
          "All groups": sampleSizes.map(({ errors }) => errors.overall.rmse),
          [view.group]: sampleSizes.map(({ errors }) => errors.groups[selectedGroup].rmse),
        },
      ),
    unknown &&
      createMissingGroupFigure(groups.map(({ name }, g) => ({ name, ...unknown.groups[g] }))),
  ];
  return figures.filter((figure) => !!figure);
}

function createEstimateFigure(
  name: string,
  title: string,
  trials: TrialEstimate[],
  level: number,
): Figure {
  const maxShare = Math.max(...trials.map(({ truth, upper }) => Math.max(truth, upper)));
  return {
    name,
    title,
    caption: `Each test mixture's estimate and ${formatPercent(level, 0)} interval. A perfect one lies on the diagonal.`,
    tableName: name,
    isHalfWidth: true,
    drawChart: ({ width }) =>
      createChart({
        ...SMALL_CHART_LAYOUT,
        width,
        x: { ...createXAxisLabel("True share"), tickFormat: formatPercentTick, ticks: 5 },
        y: createShareAxis("Estimate"),
        marks: [
          Plot.line(
            [
              [0, 0],
              [maxShare, maxShare],
            ],
            { stroke: MUTED_COLOUR },
          ),
          Plot.ruleX(trials, {
            x: "truth",
            y1: "lower",
            y2: "upper",
            stroke: ACCENT_COLOUR,
            strokeOpacity: 0.4,
          }),
          Plot.dot(trials, { x: "truth", y: "mean", fill: ACCENT_COLOUR, r: 2.5 }),
        ],
      }),
  };
}
