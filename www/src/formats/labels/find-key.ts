import type { Dataset } from "../../model/dataset.ts";
import { InputError } from "../../model/errors.ts";
import { getLabels } from "../../model/grouping.ts";
import { formatTruncatedList } from "../../model/text-format.ts";
import { createNameLookup } from "../dataset/names.ts";
import { isCount } from "../input/sheet.ts";
import { inferRolesFromHeadings } from "../table/headings.ts";
import type { SideTable } from "./read-side-table.ts";

/** The column of a side table that contains individual ids or population names. */
export interface JoinKey {
  by: "id" | "population";
  column: number;
  /** Each individual's id or population. `rows` holds the index of its matching table row. */
  names: string[];
  rows: (number | undefined)[];
}

/** The column that matches the most individuals, weighted by its fraction of distinct values. */
export function findKey(dataset: Dataset, table: SideTable, preferred?: JoinKey["by"]): JoinKey {
  const names = {
    id: dataset.ids,
    population: dataset.populations ? getLabels(dataset.populations) : [],
  };
  const keys = listKeyColumns(table).map(({ by, column }): JoinKey => {
    const findRow = createNameLookup(table.columns[column].cells);
    return {
      by,
      column,
      names: names[by],
      rows: names[by].map((name) => (name ? findRow(name) : undefined)),
    };
  });
  const scoreKey = ({ by, column, rows }: JoinKey) => {
    const { cells } = table.columns[column];
    const matchCount = rows.filter((row) => row !== undefined).length;
    // A table of individuals also has a population column, whose values repeat.
    const distinctness = new Set(cells).size / cells.length;
    return matchCount * distinctness * (by === (preferred ?? "id") ? 1.01 : 1);
  };
  const [best] = keys
    .map((key) => ({ key, score: scoreKey(key) }))
    .sort((a, b) => b.score - a.score);
  if (best?.score > 0) return best.key;
  const examples = [...(dataset.populations?.names.slice(0, 3) ?? []), ...dataset.ids.slice(0, 3)];
  throw new InputError({
    file: table.file,
    found: "No column of this table names the individuals or the populations of the genotype file.",
    fix: `Use their names, such as ${formatTruncatedList(examples)}.`,
  });
}

/** Integers can match by chance, so an integer column must be first or have a key heading. */
function listKeyColumns({ columns }: SideTable): Pick<JoinKey, "by" | "column">[] {
  const userColumn = columns.findIndex(({ role }) => role === "id");
  if (userColumn >= 0) return [{ by: "id", column: userColumn }];
  const headingRoles = inferRolesFromHeadings(columns.map(({ heading }) => heading));
  return columns.flatMap(({ cells, role }, column) =>
    (["id", "population"] as const)
      .filter((by) =>
        role ? role === by : column === 0 || headingRoles[column] === by || !cells.every(isCount),
      )
      .map((by) => ({ by, column })),
  );
}

/** A key may occur twice only with identical labels. */
export function checkDuplicateKeys(
  { file, columns, lines }: SideTable,
  { column, rows }: JoinKey,
): void {
  const names = columns[column].cells;
  const matchedRows = new Map(
    rows.flatMap((row) => (row === undefined ? [] : [[names[row], row] as const])),
  );
  names.forEach((name, row) => {
    const matchedRow = matchedRows.get(name) ?? row;
    const differing = columns.find(
      ({ cells, role }) => role !== "ignore" && cells[row] !== cells[matchedRow],
    );
    if (!differing) return;
    throw new InputError({
      file,
      line: lines[matchedRow],
      found: `${name} is listed twice, with ${differing.cells[row]} and with ${differing.cells[matchedRow]}.`,
      fix: "Keep one row for it.",
    });
  });
}
