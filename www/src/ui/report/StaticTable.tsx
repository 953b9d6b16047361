import type { PopulationStyle } from "../../charts/population-style.ts";
import { formatCell, listRowIndexes, type ResultTable } from "../../model/result-table.ts";

const MAX_COLUMNS = 60;

type Column = ResultTable["columns"][number];

export interface TableProps {
  table: ResultTable;
  populationStyle: PopulationStyle;
}

export const listVisibleColumns = ({ columns }: ResultTable) =>
  columns.filter(({ isDetail }) => !isDetail).slice(0, MAX_COLUMNS);

export const getAlignmentClass = (column: Column) =>
  column.formatValue || typeof column.getValue(0) === "number" ? "number" : "";

interface CellProps {
  column: Column;
  row: number;
  populationStyle: PopulationStyle;
}

export function TableCell({ column, row, populationStyle }: CellProps) {
  const text = formatCell(column, row);
  if (!column.isPopulation || !text) return <td class={getAlignmentClass(column)}>{text}</td>;
  return (
    <td>
      <span class="swatch" style={{ background: populationStyle.getColour(text) }} />
      {populationStyle.getLabel(text)}
    </td>
  );
}

/** The first `maxRows` rows of `table` (all by default), without sorting, paging or selection. */
export function StaticTable({
  table,
  populationStyle,
  maxRows,
}: TableProps & { maxRows?: number }) {
  const columns = listVisibleColumns(table);
  const rows = listRowIndexes(table).slice(0, maxRows);
  return (
    <table>
      <thead>
        <tr>
          {columns.map((column, columnIndex) => (
            <th key={columnIndex} class={getAlignmentClass(column)}>
              {column.heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row}>
            {columns.map((column, columnIndex) => (
              <TableCell
                key={columnIndex}
                column={column}
                row={row}
                populationStyle={populationStyle}
              />
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
