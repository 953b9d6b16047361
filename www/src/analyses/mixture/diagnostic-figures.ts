import * as Plot from "@observablehq/plot";
import { createChart, createLegendEntries } from "../../charts/chart.ts";
import { ACCENT_COLOUR, type Figure, MUTED_COLOUR } from "../../charts/figure.ts";
import { createXAxisLabel, createYAxisLabel, formatPercentTick } from "../../charts/labels.ts";
import type { MixtureEstimate } from "../../model/engine-types.ts";
import { UNKNOWN_LABEL } from "../../model/population-names.ts";

export function createZScoreFigure(
  { zScores: { edges, observed, expected, strangerBelow } }: MixtureEstimate,
  titleSuffix: string,
): Figure {
  const bins = observed.map((count, bin) => ({
    lower: edges[bin],
    upper: edges[bin + 1],
    count,
    expected: expected[bin],
  }));
  return {
    name: "z-scores",
    title: `Fit to the baseline${titleSuffix}`,
    caption:
      "Fish far to the left fit even their best collection badly. Those past the dashed line are flagged as strangers.",
    tableName: "fish",
    isHalfWidth: true,
    drawChart: ({ width }) =>
      createChart(
        {
          width,
          height: 260,
          marginTop: 10,
          marginBottom: 44,
          x: createXAxisLabel("z-score"),
          y: { ...createYAxisLabel("Fish"), grid: true },
          marks: [
            Plot.rectY(bins, {
              x1: "lower",
              x2: "upper",
              y: "count",
              fill: ACCENT_COLOUR,
              insetLeft: 1,
            }),
            Plot.line(bins, {
              x: ({ lower, upper }) => (lower + upper) / 2,
              y: "expected",
              stroke: MUTED_COLOUR,
              strokeWidth: 2,
              curve: "monotone-x",
            }),
            Plot.ruleX([strangerBelow], { strokeDasharray: "4 3" }),
            Plot.ruleY([0]),
          ],
        },
        [
          { label: "Catch", colour: ACCENT_COLOUR },
          { label: "Expected (line)", colour: MUTED_COLOUR },
        ],
      ),
  };
}

export function createTraceFigure(
  { traces: { sweeps, shares }, groups }: MixtureEstimate,
  titleSuffix: string,
): Figure {
  const plottedTraces = shares
    .slice(0, 5)
    .map(({ group, chains }) => ({ name: groups[group ?? -1]?.name ?? UNKNOWN_LABEL, chains }));
  return {
    name: "trace",
    title: `Trace${titleSuffix}`,
    caption: "The largest shares, one line for each chain. Lines of one colour should overlap.",
    tableName: "groups",
    isHalfWidth: true,
    drawChart: ({ width, style }) =>
      createChart(
        {
          width,
          height: 260,
          marginTop: 10,
          marginLeft: 56,
          marginBottom: 44,
          x: createXAxisLabel("Sweep"),
          y: {
            ...createYAxisLabel("Share"),
            tickFormat: formatPercentTick,
            grid: true,
            zero: true,
          },
          marks: plottedTraces.flatMap(({ name, chains }) =>
            chains.map((chain) =>
              Plot.lineY(chain, {
                x: sweeps,
                stroke: style.getColour(name),
                strokeWidth: 0.8,
                strokeOpacity: 0.7,
              }),
            ),
          ),
        },
        createLegendEntries(
          plottedTraces.map(({ name }) => name),
          style,
        ),
      ),
  };
}
