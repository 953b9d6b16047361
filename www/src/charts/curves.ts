import * as Plot from "@observablehq/plot";
import { createChart } from "./chart.ts";
import { ACCENT_COLOUR, type Figure, type FigureMetadata, SECONDARY_COLOUR } from "./figure.ts";

export const SMALL_CHART_LAYOUT = { height: 280, marginTop: 10, marginLeft: 60, marginBottom: 44 };

/** Plots two `curves`, keyed by label. They differ in dash pattern, symbol and colour. */
export function createCurveFigure(
  metadata: FigureMetadata,
  x: Plot.ScaleOptions,
  y: Plot.ScaleOptions,
  xValues: number[],
  curves: Record<string, (number | null)[]>,
): Figure {
  const lines = Object.entries(curves).map(([label, values], index) => ({
    label,
    values,
    colour: [ACCENT_COLOUR, SECONDARY_COLOUR][index],
    symbol: (["circle", "triangle"] as const)[index],
  }));
  const createMarks = () =>
    lines.flatMap(({ values, colour, symbol }, index) => [
      Plot.lineY(values, {
        x: xValues,
        stroke: colour,
        strokeDasharray: index ? "5 3" : undefined,
      }),
      Plot.dot(values, {
        x: xValues,
        y: (value) => value,
        fill: colour,
        symbol,
        r: xValues.length > 25 ? 1.5 : 3,
      }),
    ]);
  return {
    ...metadata,
    isHalfWidth: true,
    drawChart: ({ width }) =>
      createChart({ ...SMALL_CHART_LAYOUT, width, x, y, marks: createMarks() }, lines),
  };
}
