import type { ShareEstimate } from "../../model/engine-types.ts";
import { createFixedFormatter, formatPercent } from "../../model/number-format.ts";
import type { Column } from "../../model/result-table.ts";

/** The posterior summaries that fisheries agencies report, with a credible interval at `level`. */
export function createShareColumns(
  level: number,
  formatValue: (value: number) => string = formatPercent,
): Column<ShareEstimate>[] {
  const formatQuantile = (probability: number) => `${Number((100 * probability).toFixed(2))}%`;
  return [
    { heading: "Mean", getValue: ({ mean }) => mean, formatValue },
    { heading: "SD", getValue: ({ sd }) => sd, formatValue },
    { heading: "Median", getValue: ({ median }) => median, formatValue },
    {
      heading: formatQuantile((1 - level) / 2),
      getValue: ({ lower }) => lower,
      formatValue,
    },
    {
      heading: formatQuantile((1 + level) / 2),
      getValue: ({ upper }) => upper,
      formatValue,
    },
    {
      heading: "P(=0)",
      getValue: ({ probabilityAbsent }) => probabilityAbsent,
      formatValue: createFixedFormatter(2),
    },
  ];
}
