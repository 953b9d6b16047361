import type * as Plot from "@observablehq/plot";
import type { PopulationStyle } from "./population-style.ts";

export interface DrawContext {
  width: number;
  style: PopulationStyle;
  /** Indexes of the individuals to highlight. */
  selected: ReadonlySet<number>;
}

export type Chart = SVGSVGElement & Plot.Plot;

/** A selection rectangle in chart pixels, as `[min, max]` on each axis. */
export interface Box {
  x: [number, number];
  y: [number, number];
}

export interface FigureMetadata {
  /** The exported file's name, without an extension. */
  name: string;
  title: string;
  caption: string;
  /** The name of the `ResultTable` that holds the plotted values. */
  tableName: string;
  /** Laid out in one of two columns on a wide page. */
  isHalfWidth?: boolean;
}

/** A pure drawing function, used on screen and for export. */
export interface Figure extends FigureMetadata {
  drawChart(context: DrawContext): Chart;
  /** Returns the indexes of the individuals inside `box`. */
  pickIndividuals?(chart: Chart, box: Box, context: DrawContext): number[];
}

export const ACCENT_COLOUR = "#1b7f8c";
export const SECONDARY_COLOUR = "#d55e00";
export const MUTED_COLOUR = "#8a909b";

/** Converts the extent of `box` on `axis` from pixels to data units, as `[min, max]`. */
export function toDataRange(chart: Chart, box: Box, axis: "x" | "y"): number[] {
  return box[axis].map((pixel) => Number(chart.scale(axis)?.invert?.(pixel))).sort((a, b) => a - b);
}
