import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { formatInteger } from "../../model/number-format.ts";
import { formatCell, listRowIndexes } from "../../model/result-table.ts";
import { useUiServices } from "../context.ts";
import { ScrollRegion } from "../controls/ScrollRegion.tsx";
import {
  getAlignmentClass,
  listVisibleColumns,
  TableCell,
  type TableProps,
} from "./StaticTable.tsx";
import { TableDownloads } from "./TableDownloads.tsx";

const ROWS_PER_PAGE = 15;

export function PagedTable({ table, populationStyle }: TableProps) {
  const { selectedIndividuals } = useUiServices();
  const { getIndividual } = table;
  const columns = listVisibleColumns(table);
  const [searchText, requestedPage, showsOnlySelected] = [
    useSignal(""),
    useSignal(0),
    useSignal(false),
  ];
  const sort = useSignal<{ columnIndex: number; sign: 1 | -1 } | undefined>(undefined);
  const selection = selectedIndividuals.value;
  const rows = useMemo(() => {
    const query = searchText.value.toLowerCase();
    const matchesQuery = (row: number) =>
      !query || columns.some((column) => formatCell(column, row).toLowerCase().includes(query));
    const matchesSelection = (row: number) =>
      !(showsOnlySelected.value && selection.size > 0 && getIndividual) ||
      selection.has(getIndividual(row));
    const matchingRows = listRowIndexes(table).filter(
      (row) => matchesSelection(row) && matchesQuery(row),
    );
    const sortColumn = sort.value && columns[sort.value.columnIndex];
    if (!sortColumn) return matchingRows;
    const sign = sort.value?.sign ?? 1;
    return matchingRows
      .map((row) => ({ row, key: sortColumn.getValue(row) ?? -Infinity }))
      .sort((a, b) => sign * (Number(a.key > b.key) - Number(a.key < b.key)))
      .map(({ row }) => row);
  }, [table, searchText.value, sort.value, showsOnlySelected.value && selection]);
  const lastPage = Math.max(0, Math.ceil(rows.length / ROWS_PER_PAGE) - 1);
  const page = Math.min(requestedPage.value, lastPage);
  const toggleIndividual = (individual: number) =>
    (selectedIndividuals.value = selection.symmetricDifference(new Set([individual])));
  const getSortOrder = (columnIndex: number) =>
    sort.value?.columnIndex !== columnIndex
      ? undefined
      : sort.value.sign > 0
        ? "ascending"
        : "descending";

  return (
    <>
      <div class="toolbar">
        {table.rowCount > ROWS_PER_PAGE && (
          <input
            type="search"
            aria-label="Search the table"
            placeholder="Search"
            onInput={(event) => (searchText.value = event.currentTarget.value)}
          />
        )}
        {getIndividual && selection.size > 0 && (
          <label>
            <input
              type="checkbox"
              checked={showsOnlySelected.value}
              onChange={() => (showsOnlySelected.value = !showsOnlySelected.value)}
            />{" "}
            Selected only
          </label>
        )}
        <span class="downloads">
          <TableDownloads table={table} />
        </span>
      </div>
      {table.rowCount === 0 ? (
        <p class="muted">There are none.</p>
      ) : (
        <ScrollRegion label={table.title}>
          <table>
            <thead>
              <tr>
                {getIndividual && (
                  <th>
                    <span class="visually-hidden">Selected</span>
                  </th>
                )}
                {columns.map((column, columnIndex) => (
                  <th
                    key={columnIndex}
                    class={getAlignmentClass(column)}
                    aria-sort={getSortOrder(columnIndex)}
                  >
                    <button
                      type="button"
                      onClick={() =>
                        (sort.value = {
                          columnIndex,
                          sign: getSortOrder(columnIndex) === "ascending" ? -1 : 1,
                        })
                      }
                    >
                      {column.heading}
                    </button>
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.slice(page * ROWS_PER_PAGE, (page + 1) * ROWS_PER_PAGE).map((row) => (
                <tr
                  key={row}
                  class={getIndividual && selection.has(getIndividual(row)) ? "selected" : ""}
                >
                  {getIndividual && (
                    <td>
                      <input
                        type="checkbox"
                        aria-label={`Select ${formatCell(columns[0], row)}`}
                        checked={selection.has(getIndividual(row))}
                        onChange={() => toggleIndividual(getIndividual(row))}
                      />
                    </td>
                  )}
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
        </ScrollRegion>
      )}
      <div class="toolbar">
        <small>{table.note}</small>
        {lastPage > 0 && (
          <span class="pagination">
            <button
              type="button"
              disabled={page === 0}
              onClick={() => (requestedPage.value = page - 1)}
            >
              Previous
            </button>
            {formatInteger(page * ROWS_PER_PAGE + 1)}–
            {formatInteger(Math.min(rows.length, (page + 1) * ROWS_PER_PAGE))} of{" "}
            {formatInteger(rows.length)}
            <button
              type="button"
              disabled={page === lastPage}
              onClick={() => (requestedPage.value = page + 1)}
            >
              Next
            </button>
          </span>
        )}
      </div>
    </>
  );
}
