export const FONT_SIZE = 12;
const CHARACTER_WIDTH = 0.62 * FONT_SIZE;
const MAX_LABEL_LENGTH = 28;

export const truncateLabel = (label: string) =>
  label.length > MAX_LABEL_LENGTH ? `${label.slice(0, MAX_LABEL_LENGTH - 1)}…` : label;

/** The width of the longest of `labels` after truncation, plus padding, in pixels. */
export const estimateLabelWidth = (labels: string[]) =>
  12 +
  CHARACTER_WIDTH * labels.reduce((max, label) => Math.max(max, truncateLabel(label).length), 1);

/** Centred on the axis, because Plot's default position at the top overlaps the legend. */
export const createYAxisLabel = (label: string) =>
  ({ label, labelAnchor: "center", labelArrow: "none" }) as const;

export const createXAxisLabel = (label: string) => ({
  ...createYAxisLabel(label),
  labelOffset: 36,
});

export const formatPercentTick = (share: number) => `${Number((100 * share).toFixed(1))}%`;

export const createShareAxis = (label: string) => ({
  ...createYAxisLabel(label),
  tickFormat: formatPercentTick,
  grid: true,
  zero: true,
});
