import * as Plot from "@observablehq/plot";
import type { Pca } from "../model/engine-types.ts";
import { formatPercent } from "../model/number-format.ts";
import { createChart, createLegendEntries } from "./chart.ts";
import { type Figure, type FigureMetadata, toDataRange } from "./figure.ts";
import { createXAxisLabel, createYAxisLabel } from "./labels.ts";

const MAX_POINT_COUNT = 3000;
const MAX_LEGEND_ENTRY_COUNT = 20;
const SYMBOLS: Plot.SymbolName[] = [
  "circle",
  "triangle",
  "square",
  "diamond",
  "cross",
  "star",
  "wye",
];

interface PcaLabels {
  ids: string[];
  /** Population names, in legend order. */
  names: string[];
  getName(individual: number): string;
}

/** A scatter plot of PC1 and PC2, if both exist. Populations differ in symbol as well as colour. */
export function createPcaFigures(
  { axes, untyped }: Pca,
  metadata: Omit<FigureMetadata, "name" | "title">,
  { ids, names, getName }: PcaLabels,
): Figure[] {
  if (axes.length < 2) return [];
  const [getX, getY] = axes.map(
    ({ scores }) =>
      (individual: number) =>
        scores[individual],
  );
  const untypedIndividuals = new Set(untyped);
  const typedIndividuals = [...ids.keys()].filter(
    (individual) => !untypedIndividuals.has(individual),
  );
  const stride = Math.ceil(typedIndividuals.length / MAX_POINT_COUNT);
  const getSymbol = (name: string) => SYMBOLS[Math.max(0, names.indexOf(name)) % SYMBOLS.length];
  const formatAxisLabel = (axis: number) =>
    `PC${axis + 1} (${formatPercent(axes[axis].varianceExplained)})`;
  const figure: Figure = {
    name: "pca",
    title: "Principal components",
    tableName: metadata.tableName,
    caption: metadata.caption + (stride > 1 ? ` One individual in ${stride} is drawn.` : ""),
    isHalfWidth: true,
    drawChart({ width, style, selected }) {
      const points = typedIndividuals.filter((_, rank) => rank % stride === 0);
      const legend = createLegendEntries(names, style).map((entry, index) => ({
        ...entry,
        symbol: getSymbol(names[index]),
      }));
      const createDotMark = (individuals: number[], options: Plot.DotOptions) =>
        Plot.dot(individuals, {
          x: getX,
          y: getY,
          fill: (individual) => style.getColour(getName(individual)),
          symbol: (individual: number) => getSymbol(getName(individual)),
          r: points.length > 1500 ? 2 : 3,
          ...options,
        });
      return createChart(
        {
          width,
          height: 360,
          marginTop: 8,
          marginLeft: 58,
          marginBottom: 44,
          x: { ...createXAxisLabel(formatAxisLabel(0)), nice: true },
          y: { ...createYAxisLabel(formatAxisLabel(1)), nice: true },
          marks: [
            Plot.frame({ strokeOpacity: 0.25 }),
            createDotMark(points, { fillOpacity: selected.size > 0 ? 0.2 : 0.8 }),
            createDotMark(
              typedIndividuals
                .filter((individual) => selected.has(individual))
                .slice(0, MAX_POINT_COUNT),
              {
                stroke: "currentColor",
                strokeWidth: 0.75,
              },
            ),
            Plot.tip(
              points,
              Plot.pointer({
                x: getX,
                y: getY,
                title: (i: number) => `${ids[i]}\n${style.getLabel(getName(i))}`,
              }),
            ),
          ],
        },
        names.length > 1 && names.length <= MAX_LEGEND_ENTRY_COUNT ? legend : [],
      );
    },
    pickIndividuals(chart, box) {
      const [[left, right], [bottom, top]] = [
        toDataRange(chart, box, "x"),
        toDataRange(chart, box, "y"),
      ];
      return typedIndividuals.filter(
        (i) => getX(i) >= left && getX(i) <= right && getY(i) >= bottom && getY(i) <= top,
      );
    },
  };
  return [figure];
}
