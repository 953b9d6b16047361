// These formats are independent of the locale, so that every machine prints the same report.

export const formatInteger = (value: number) => String(value).replace(/\B(?=(\d{3})+$)/g, ",");

export const createFixedFormatter = (digits: number) => (value: number) =>
  value
    .toFixed(digits)
    .replace(/^-(?=[0.]*$)/, "")
    .replace("-", "−");

export const formatPercent = (fraction: number, digits = 1) =>
  `${(100 * fraction).toFixed(digits)}%`;

export const formatPValue = (p: number) =>
  p < 1e-300 ? "< 1e-300" : p < 0.001 ? p.toExponential(1) : p.toFixed(3);

export const formatCount = (count: number, singular: string, plural = `${singular}s`) =>
  `${formatInteger(count)} ${count === 1 ? singular : plural}`;

/** "a, b and c" */
export const formatList = (items: string[]) =>
  [items.slice(0, -1).join(", "), items.at(-1)].filter(Boolean).join(" and ");
