import * as Plot from "@observablehq/plot";
import type { Chart } from "./figure.ts";
import { estimateLabelWidth, FONT_SIZE, truncateLabel } from "./labels.ts";
import type { PopulationStyle } from "./population-style.ts";

const LEGEND_ROW_HEIGHT = 20;

export interface LegendEntry {
  label: string;
  colour: string;
  symbol?: Plot.SymbolName;
}

export const createLegendEntries = (names: string[], style: PopulationStyle): LegendEntry[] =>
  names.map((name) => ({ label: style.getLabel(name), colour: style.getColour(name) }));

/** `Plot.plot` with the shared font. `legend` is inside the SVG, so that exports include it. */
export function createChart(
  options: Plot.PlotOptions & { width: number; height: number },
  legend: LegendEntry[] = [],
): Chart {
  const { width, height, marginTop = 24, marginLeft = 48, marks = [] } = options;
  let [x, row] = [0, 0];
  const entries = legend.map((entry) => {
    const entryWidth = estimateLabelWidth([entry.label]) + 16;
    if (x > 0 && x + entryWidth > width - 8) [x, row] = [0, row + 1];
    x += entryWidth;
    return { ...entry, x: x - entryWidth + 8, y: LEGEND_ROW_HEIGHT * row + 10 };
  });
  const legendHeight = legend.length > 0 ? LEGEND_ROW_HEIGHT * (row + 1) + 4 : 0;
  const legendMarks = entries.flatMap(({ label, colour, symbol = "square", x, y }) => {
    const placement = {
      frameAnchor: "top-left",
      facet: "super",
      dy: y - marginTop - legendHeight,
    } as const;
    return [
      Plot.dot([0], { ...placement, dx: x - marginLeft, fill: colour, symbol, r: 5.5 }),
      Plot.text([truncateLabel(label)], {
        ...placement,
        dx: x + 10 - marginLeft,
        lineAnchor: "middle",
      }),
    ];
  });
  return Plot.plot({
    ...options,
    height: height + legendHeight,
    marginTop: marginTop + legendHeight,
    marginLeft,
    style: { fontSize: `${FONT_SIZE}px`, fontFamily: "system-ui, sans-serif", overflow: "visible" },
    marks: [...marks, ...legendMarks],
  }) as Chart;
}
