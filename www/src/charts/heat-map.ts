import * as Plot from "@observablehq/plot";
import { createChart } from "./chart.ts";
import type { DrawContext } from "./figure.ts";
import { estimateLabelWidth, truncateLabel } from "./labels.ts";
import { addTooltip, createRasterImage, RectangleBatch } from "./svg-elements.ts";

export interface HeatMapData {
  rows: string[];
  columns: string[];
  getValue(row: number, column: number): number | null | undefined;
  /** A cell's intensity, from 0 to 1. The default scales `value` between the map's extremes. */
  getIntensity?(value: number, row: number): number;
  formatValue(value: number): string;
}

interface Cell {
  x: number;
  y: number;
  value: number;
}

const MAX_HEIGHT = 900;
const MARGIN_TOP = 4;
/** A map with more cells is drawn as a raster image, with one pixel per cell. */
const MAX_VECTOR_CELL_COUNT = 12_000;
const [LIGHTEST_RGB, DARKEST_RGB] = [
  [237, 244, 245],
  [11, 85, 96],
];
const COLOUR_RAMP = Array.from({ length: 49 }, (_, step) => {
  const interpolateChannel = (lightValue: number, channel: number) =>
    lightValue + ((DARKEST_RGB[channel] - lightValue) * step) / 48;
  return [...LIGHTEST_RGB.map(interpolateChannel).map(Math.round), 255];
});

/** Prints the values if they fit in the cells, and subsamples axis labels that would overlap. */
export function drawHeatMap(
  { rows, columns, getValue, getIntensity, formatValue }: HeatMapData,
  { width, style }: DrawContext,
) {
  const [rowLabels, columnLabels] = [rows, columns].map((names) => names.map(style.getLabel));
  const marginLeft = Math.min(estimateLabelWidth(rowLabels), width / 3);
  const cellWidth = Math.min(104, (width - marginLeft - 8) / columns.length);
  const cellHeight = Math.min(rows.length > 12 ? 22 : 30, MAX_HEIGHT / rows.length);
  const cells: Cell[] = [];
  let [minValue, maxValue] = [Infinity, -Infinity];
  for (let y = 0; y < rows.length; y++) {
    for (let x = 0; x < columns.length; x++) {
      const value = getValue(y, x);
      if (typeof value !== "number") continue;
      cells.push({ x, y, value });
      minValue = Math.min(minValue, value);
      maxValue = Math.max(maxValue, value);
    }
  }
  const getCellIntensity = ({ value, y }: Cell) =>
    getIntensity?.(value, y) ?? (value - minValue) / (maxValue - minValue || 1);
  const showsValues =
    cellHeight >= 14 &&
    estimateLabelWidth(cells.slice(0, 200).map(({ value }) => formatValue(value))) - 10 < cellWidth;
  const hasRotatedLabels = estimateLabelWidth(columnLabels) - 8 > cellWidth;
  const marginBottom =
    (hasRotatedLabels ? estimateLabelWidth(columnLabels) : 22) +
    (showsValues || getIntensity ? 0 : 18);
  const createAxis = (labels: string[], cellSize: number) => ({
    type: "band" as const,
    label: null,
    domain: [...labels.keys()],
    ticks: [...labels.keys()].filter((index) => index % Math.ceil(12 / cellSize) === 0),
    tickFormat: (index: number) => truncateLabel(labels[index]),
    tickSize: 0,
    padding: 0,
    round: false,
  });
  const formatTooltip = (left: number, top: number) => {
    const [x, y] = [(left - marginLeft) / cellWidth, (top - MARGIN_TOP) / cellHeight].map(
      Math.floor,
    );
    const value = x in columns && y in rows ? getValue(y, x) : undefined;
    return typeof value === "number"
      ? `${rowLabels[y]}\n${columnLabels[x]}\n${formatValue(value)}`
      : "";
  };
  const getCellColour = (cell: Cell) =>
    COLOUR_RAMP[Math.round(getCellIntensity(cell) * (COLOUR_RAMP.length - 1))];
  const renderVectorCells = () => {
    const rectangles = new RectangleBatch();
    const [rectangleWidth, rectangleHeight] = [cellWidth, cellHeight].map((side) =>
      side > 8 ? side - 1.5 : side,
    );
    for (const cell of cells) {
      const [x, y] = [marginLeft + cell.x * cellWidth, MARGIN_TOP + cell.y * cellHeight];
      rectangles.addRectangle(
        `rgb(${getCellColour(cell).slice(0, 3)})`,
        x,
        y,
        rectangleWidth,
        rectangleHeight,
      );
    }
    return rectangles.createElement();
  };
  const renderRasterCells = () => {
    const pixels = new ImageData(columns.length, rows.length);
    for (const cell of cells)
      pixels.data.set(getCellColour(cell), 4 * (cell.y * columns.length + cell.x));
    return createRasterImage(pixels, {
      x: marginLeft,
      y: MARGIN_TOP,
      width: cellWidth * columns.length,
      height: cellHeight * rows.length,
    });
  };
  return createChart({
    width,
    height: cellHeight * rows.length + marginBottom + MARGIN_TOP,
    marginTop: MARGIN_TOP,
    marginLeft,
    marginRight: width - marginLeft - cellWidth * columns.length,
    marginBottom,
    x: { ...createAxis(columnLabels, cellWidth), tickRotate: hasRotatedLabels ? -90 : 0 },
    y: createAxis(rowLabels, cellHeight),
    marks: [
      () =>
        addTooltip(
          cells.length > MAX_VECTOR_CELL_COUNT ? renderRasterCells() : renderVectorCells(),
          formatTooltip,
        ),
      showsValues
        ? Plot.text(cells, {
            x: "x",
            y: "y",
            text: ({ value }) => formatValue(value),
            fill: {
              value: (cell) => (getCellIntensity(cell) > 0.55 ? "#ffffff" : "#10232a"),
              scale: null,
            },
            fontSize: 11,
            pointerEvents: "none",
          })
        : !getIntensity && cells.length > 0
          ? Plot.text([`Lightest ${formatValue(minValue)}, darkest ${formatValue(maxValue)}`], {
              frameAnchor: "bottom-right",
              dy: marginBottom - 2,
            })
          : null,
    ],
  });
}

/** A heat map of `counts`, each shaded by its fraction of the row total. */
export function drawCountHeatMap(
  rows: string[],
  columns: string[],
  counts: number[][],
  context: DrawContext,
) {
  const order = context.style.sortItems([...rows.keys()], (row) => rows[row]);
  const rowTotals = order.map((row) => counts[row].reduce((sum, count) => sum + count, 0));
  return drawHeatMap(
    {
      rows: order.map((row) => rows[row]),
      columns,
      getValue: (row, column) => counts[order[row]][column],
      getIntensity: (count, row) => count / (rowTotals[row] || 1),
      formatValue: (count) => (count > 0 ? `${count}` : ""),
    },
    context,
  );
}
