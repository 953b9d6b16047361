import * as Plot from "@observablehq/plot";
import { formatPercent } from "../model/number-format.ts";
import { createChart } from "./chart.ts";
import type { DrawContext } from "./figure.ts";
import {
  createXAxisLabel,
  estimateLabelWidth,
  formatPercentTick,
  truncateLabel,
} from "./labels.ts";

export interface Interval {
  name: string;
  mean: number;
  lower: number;
  upper: number;
}

const SHARE_FORMATTERS = {
  formatTick: formatPercentTick,
  formatMean: (share: number) => formatPercent(share),
  formatBound: (share: number) => (100 * share).toFixed(1),
};

/** One row per population: a bar for the mean, a line for the interval, and both as text. */
export function drawIntervalChart(
  intervals: Interval[],
  axisLabel: string,
  { width, style }: DrawContext,
  formatters = SHARE_FORMATTERS,
) {
  const rows = style.sortItems(intervals, ({ name }) => name);
  const getRowIndex = (_: Interval, row: number) => row;
  const isNarrow = width < 520;
  const formatInterval = ({ mean, lower, upper }: Interval) =>
    isNarrow
      ? formatters.formatMean(mean)
      : `${formatters.formatMean(mean)}  (${formatters.formatBound(lower)} to ${formatters.formatBound(upper)})`;
  return createChart({
    width,
    height: 28 * rows.length + 52,
    marginTop: 6,
    marginBottom: 44,
    marginLeft: estimateLabelWidth(rows.map(({ name }) => style.getLabel(name))),
    marginRight: estimateLabelWidth(rows.map(formatInterval)),
    x: {
      ...createXAxisLabel(axisLabel),
      tickFormat: formatters.formatTick,
      grid: true,
      zero: true,
      ticks: isNarrow ? 1.5 : 8,
    },
    y: {
      type: "band",
      label: null,
      tickSize: 0,
      padding: 0.3,
      tickFormat: (row: number) => truncateLabel(style.getLabel(rows[row].name)),
    },
    marks: [
      Plot.barX(rows, { x: "mean", y: getRowIndex, fill: ({ name }) => style.getColour(name) }),
      Plot.ruleY(rows, {
        x1: "lower",
        x2: "upper",
        y: getRowIndex,
        strokeWidth: 1.5,
        marker: "tick",
      }),
      Plot.text(rows, {
        x: "upper",
        y: getRowIndex,
        text: formatInterval,
        textAnchor: "start",
        dx: 8,
        fontVariant: "tabular-nums",
      }),
      Plot.ruleX([0]),
    ],
  });
}
