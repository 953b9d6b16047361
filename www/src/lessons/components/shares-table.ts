import { createGroupRows } from "../../analyses/mixture/tables.ts";
import { formatPercent } from "../../model/number-format.ts";
import type { Report } from "../../model/report.ts";
import { createTable } from "../../model/result-table.ts";

export const findEstimate = ({ result, settings }: Report<"mixture">, stock: string) =>
  createGroupRows(result.mixtures[0], settings.closed).find(({ name }) => name === stock);

/** The true shares, and a column of estimates for each of `reports`, whose keys are headings. */
export function createSharesTable(
  title: string,
  truth: [stock: string, share: number][],
  reports: Record<string, Report<"mixture">>,
) {
  const formatEstimate = (report: Report<"mixture">, [stock, share]: [string, number]) => {
    const estimate = findEstimate(report, stock);
    if (!estimate) return "not allowed";
    const { mean, lower, upper } = estimate;
    const missMarker = share < lower || share > upper ? " ✗" : "";
    return `${formatPercent(mean, 0)} (${(100 * lower).toFixed(0)} to ${(100 * upper).toFixed(0)})${missMarker}`;
  };
  const level = formatPercent(Object.values(reports)[0].settings.level, 0);
  const note = `Means and ${level} intervals. ✗ marks an interval that misses the true share.`;
  return createTable({ name: "true-shares", title, note }, truth, [
    { heading: "Stock", getValue: ([stock]) => stock, isPopulation: true },
    { heading: "True share", getValue: ([, share]) => formatPercent(share, 0) },
    ...Object.entries(reports).map(([heading, report]) => ({
      heading,
      getValue: (row: [string, number]) => formatEstimate(report, row),
    })),
  ]);
}
