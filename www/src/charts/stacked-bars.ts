import * as Plot from "@observablehq/plot";
import type { Grouping } from "../model/engine-types.ts";
import { formatPercent } from "../model/number-format.ts";
import { createChart, createLegendEntries } from "./chart.ts";
import { type DrawContext, type Figure, type FigureMetadata, toDataRange } from "./figure.ts";
import { estimateLabelWidth, formatPercentTick, truncateLabel } from "./labels.ts";
import type { PopulationStyle } from "./population-style.ts";
import { RectangleBatch } from "./svg-elements.ts";

/** Exceeds a chart's width in pixels, so more bars would add drawing time and no detail. */
const MAX_BAR_COUNT = 1500;
const MAX_LEGEND_ENTRY_COUNT = 30;
/** A segment with a smaller share is not drawn. */
const MIN_SEGMENT_SHARE = 0.004;
/** Added to each bar's width, so that rounding leaves no gap between bars. */
const BAR_OVERLAP_PIXELS = 0.02;

export interface BarPanel {
  label: string;
  /** The segments of one individual's bar. Their shares sum to at most 1. */
  getSegments(individual: number): [name: string, share: number][];
}

export interface StackedBarData {
  panels: BarPanel[];
  /** Population names, in stacking and legend order. */
  names: string[];
  /** Individual indexes from left to right. With `sites`, the order within each site. */
  order: number[];
  sites?: Grouping | null;
  ids: string[];
}

/** Sorts by the index in `names` of each individual's largest segment, then by descending share. */
export function sortByLargestSegment(
  individuals: number[],
  names: string[],
  { getSegments }: BarPanel,
): number[] {
  const sortKeys = individuals.map((individual) => {
    const [name, share] = getSegments(individual).reduce((a, b) => (b[1] > a[1] ? b : a), ["", 0]);
    return { individual, rank: name ? names.indexOf(name) : names.length, share };
  });
  return sortKeys
    .sort((a, b) => a.rank - b.rank || b.share - a.share)
    .map(({ individual }) => individual);
}

/** One stacked bar for each individual, in one panel or several. */
export function createStackedBarFigure(metadata: FigureMetadata, bars: StackedBarData): Figure {
  const subsampleNote =
    bars.order.length > MAX_BAR_COUNT
      ? ` An even sample of ${MAX_BAR_COUNT} individuals is drawn.`
      : "";
  return {
    ...metadata,
    caption: metadata.caption + subsampleNote,
    drawChart: (context) => drawBars(bars, context),
    pickIndividuals(chart, box, { style }) {
      const [minX, maxX] = toDataRange(chart, box, "x");
      return groupBySite(bars, style).order.slice(
        Math.max(0, Math.floor(minX)),
        Math.max(0, Math.ceil(maxX)),
      );
    },
  };
}

/** Groups the individuals by site. Those with no site form a last block with an empty name. */
function groupBySite({ order, sites }: StackedBarData, style: PopulationStyle) {
  if (!sites || sites.names.length < 2) return { order, blocks: [] };
  const allBlocks = [...sites.names, ""].map((name) => ({
    name,
    members: [] as number[],
    start: 0,
  }));
  for (const individual of order)
    allBlocks.at(sites.index[individual] ?? -1)?.members.push(individual);
  const blocks = style.sortItems(
    allBlocks.filter(({ members }) => members.length > 0),
    ({ name }) => name,
  );
  let start = 0;
  for (const block of blocks) [block.start, start] = [start, start + block.members.length];
  return { order: blocks.flatMap(({ members }) => members), blocks };
}

function drawBars(bars: StackedBarData, { width, style, selected }: DrawContext) {
  const { panels, ids } = bars;
  const { order, blocks } = groupBySite(bars, style);
  const names = style.sortItems(bars.names, (name) => name);
  const rankByName = new Map(names.map((name, index) => [name, index]));
  const barWidth = Math.max(1, order.length / MAX_BAR_COUNT);
  const barPositions = Array.from(
    { length: Math.min(order.length, MAX_BAR_COUNT) },
    (_, bar) => bar * barWidth,
  );
  const drawnBars = panels.flatMap(({ label, getSegments }) =>
    barPositions.map((x) => {
      const individual = order[Math.floor(x)];
      const visibleSegments = getSegments(individual).filter(
        ([, share]) => share >= MIN_SEGMENT_SHARE,
      );
      return {
        panel: label,
        x,
        individual,
        segments: visibleSegments.sort(
          (a, b) => (rankByName.get(a[0]) ?? 0) - (rankByName.get(b[0]) ?? 0),
        ),
      };
    }),
  );
  const visibleNames = new Set(drawnBars.flatMap(({ segments }) => segments.map(([name]) => name)));
  const colours = new Map(names.map((name) => [name, style.getColour(name)]));

  const marginLeft = panels.length > 1 ? 52 : 44;
  const toPixels = (count: number) => (count / order.length) * (width - marginLeft - 8);
  const labelledBlocks = blocks.filter(({ members }) => toPixels(members.length) >= 9);
  const hasRotatedLabels = labelledBlocks.some(
    ({ name, members }) =>
      estimateLabelWidth([style.getLabel(name)]) - 8 > toPixels(members.length),
  );
  const marginBottom = hasRotatedLabels
    ? estimateLabelWidth(labelledBlocks.map(({ name }) => style.getLabel(name))) + 4
    : 26;
  const facet = panels.length > 1 ? { fy: "panel" } : {};
  type Bar = (typeof drawnBars)[number];
  const createBarMark = (opacity: number, filter: (bar: Bar) => boolean) =>
    Plot.ruleX(drawnBars, {
      ...facet,
      x: "x",
      filter,
      render(index, { x = Number, y = Number }) {
        const rectangles = new RectangleBatch();
        for (const { x: left, segments } of Array.from(index, (bar) => drawnBars[bar])) {
          let top = 0;
          for (const [name, share] of segments) {
            top += share;
            const colour = colours.get(name) ?? style.getColour(name);
            rectangles.addRectangle(
              colour,
              x(left),
              y(top),
              x(left + barWidth) - x(left) + BAR_OVERLAP_PIXELS,
              y(0) - y(share),
            );
          }
        }
        return rectangles.createElement(opacity);
      },
    });
  const formatTooltip = ({ individual, segments }: Bar) =>
    [
      ids[individual],
      ...segments.map(([name, share]) => `${style.getLabel(name)}: ${formatPercent(share)}`),
    ].join("\n");
  return createChart(
    {
      width,
      height: panels.length * (panels.length > 1 ? 96 : 170) + marginBottom + 10,
      marginTop: 10,
      marginRight: 8,
      marginLeft,
      marginBottom,
      x: { domain: [0, order.length], axis: null },
      y: {
        domain: [0, 1],
        axis: panels.length > 1 ? null : "left",
        ticks: [0, 0.5, 1],
        tickFormat: formatPercentTick,
        label: null,
      },
      fy: {
        domain: panels.length > 1 ? panels.map(({ label }) => label) : undefined,
        label: null,
        axis: "left",
        padding: 0.1,
      },
      marks: [
        createBarMark(1, ({ individual }) => selected.size === 0 || selected.has(individual)),
        createBarMark(0.25, ({ individual }) => selected.size > 0 && !selected.has(individual)),
        Plot.ruleX(
          labelledBlocks.filter(({ start }) => start > 0),
          { x: "start", strokeWidth: 1.25 },
        ),
        Plot.frame({ strokeOpacity: 0.6 }),
        Plot.text(labelledBlocks, {
          x: ({ start, members }) => start + members.length / 2,
          fy: panels.length > 1 ? () => panels.at(-1)?.label : undefined,
          text: ({ name }) => truncateLabel(style.getLabel(name)),
          frameAnchor: "bottom",
          dy: hasRotatedLabels ? 6 : 12,
          lineAnchor: "middle",
          ...(hasRotatedLabels && { rotate: -90, textAnchor: "end" }),
        }),
        Plot.tip(
          drawnBars,
          Plot.pointerX({ ...facet, x: ({ x }) => x + barWidth / 2, title: formatTooltip }),
        ),
      ],
    },
    createLegendEntries(
      names.filter((name) => visibleNames.has(name)).slice(0, MAX_LEGEND_ENTRY_COUNT),
      style,
    ),
  );
}
