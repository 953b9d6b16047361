import * as Plot from "@observablehq/plot";
import { createChart } from "../../charts/chart.ts";
import { ACCENT_COLOUR, type Figure, MUTED_COLOUR, SECONDARY_COLOUR } from "../../charts/figure.ts";
import {
  createXAxisLabel,
  estimateLabelWidth,
  formatPercentTick,
  truncateLabel,
} from "../../charts/labels.ts";
import type { Evaluation } from "../../model/engine-types.ts";
import { formatPercent } from "../../model/number-format.ts";
import { VERDICT_LABELS } from "./tables.ts";

/** The size, margins and axes of a chart with one row per group. */
function createGroupRowLayout(labels: string[], axisLabel: string, width: number) {
  return {
    width,
    height: (labels.length > 30 ? 17 : 26) * labels.length + 56,
    marginTop: 8,
    marginBottom: 44,
    marginLeft: Math.min(estimateLabelWidth(labels), width / 2),
    x: {
      ...createXAxisLabel(axisLabel),
      tickFormat: formatPercentTick,
      ticks: width < 520 ? 3 : 10,
    },
    y: {
      type: "band" as const,
      domain: [...labels.keys()],
      label: null,
      tickSize: 0,
      grid: true,
      tickFormat: (row: number) => truncateLabel(labels[row]),
    },
  };
}

export function createPureTestFigure({ groups, pure, proof, minCorrect }: Evaluation): Figure {
  const tests = [
    { label: "100% simulation", colour: ACCENT_COLOUR, symbol: "circle" as const, results: pure },
    { label: "Proof test", colour: SECONDARY_COLOUR, symbol: "triangle" as const, results: proof },
  ].filter(({ results }) => results);
  return {
    name: "pure-tests",
    title: "Each group as the whole mixture",
    caption: `The mean estimate of its own share, which should be 100%. Faint marks are replicates, and the dashed line is ${formatPercent(minCorrect, 0)}.`,
    tableName: "verdicts",
    drawChart({ width, style }) {
      const getScore = (g: number) => tests[0].results?.[g]?.correct ?? 0;
      const order = style.sortItems(
        [...groups.keys()].sort((a, b) => getScore(b) - getScore(a)),
        (g) => groups[g].name,
      );
      const layout = createGroupRowLayout(
        order.map((g) => style.getLabel(groups[g].name)),
        "Estimated share",
        width,
      );
      const marks = tests.flatMap(({ results, colour: fill, symbol }) => {
        const rows = order.flatMap((g, y) => (results?.[g] ? { y, ...results[g] } : []));
        const replicates = rows.flatMap(({ y, replicates }) =>
          replicates.map(({ mean }) => ({ y, mean })),
        );
        return [
          Plot.dot(replicates, { x: "mean", y: "y", fill, symbol, r: 2, fillOpacity: 0.3 }),
          Plot.dot(rows, { x: "correct", y: "y", fill, symbol, r: 4.5 }),
        ];
      });
      const verdictMark = Plot.text(order, {
        y: (_, y) => y,
        text: (g) => VERDICT_LABELS[groups[g].verdict],
        frameAnchor: "right",
        textAnchor: "start",
        dx: 10,
        fillOpacity: {
          value: (g: number) => (groups[g].verdict === "passes" ? 0.65 : 1),
          scale: null,
        },
      });
      return createChart(
        {
          ...layout,
          marginRight: 96,
          marks: [
            Plot.ruleX([1], { strokeOpacity: 0.3 }),
            Plot.ruleX([minCorrect], { strokeDasharray: "4 3" }),
            ...marks,
            verdictMark,
          ],
        },
        tests,
      );
    },
  };
}

export function createMissingGroupFigure(
  groups: { name: string; recognised: number; isNoticed: boolean }[],
): Figure {
  return {
    name: "missing-groups",
    title: "If a group were missing from the baseline",
    caption:
      "The share of its fish that would be called unknown. The rest would be counted in other groups, which the table names.",
    tableName: "missing-groups",
    drawChart({ width, style }) {
      const rows = style.sortItems(
        groups.toSorted((a, b) => b.recognised - a.recognised),
        ({ name }) => name,
      );
      const layout = createGroupRowLayout(
        rows.map(({ name }) => style.getLabel(name)),
        "Called unknown",
        width,
      );
      const bars = Plot.barX(rows, {
        x: "recognised",
        y: (_, y) => y,
        fill: ({ isNoticed }) => (isNoticed ? ACCENT_COLOUR : MUTED_COLOUR),
      });
      return createChart({
        ...layout,
        x: { ...layout.x, domain: [0, 1] },
        marks: [bars, Plot.ruleX([0]), Plot.ruleX([0.5], { strokeDasharray: "4 3" })],
      });
    },
  };
}
