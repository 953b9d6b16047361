import { useSignal } from "@preact/signals";
import type { PopulationStyle } from "../../charts/population-style.ts";
import type { ResultTable } from "../../model/result-table.ts";
import { Tabs } from "../controls/Tabs.tsx";
import { PagedTable } from "./PagedTable.tsx";

export function TableTabs({
  tables,
  populationStyle,
}: {
  tables: ResultTable[];
  populationStyle: PopulationStyle;
}) {
  const selectedName = useSignal("");
  const table = tables.find(({ name }) => name === selectedName.value) ?? tables[0];
  return (
    <section class="panel" aria-label="Tables">
      <Tabs
        label="Table"
        tabs={tables.map(({ name, title }) => [name, title])}
        selected={table.name}
        onChange={(name) => (selectedName.value = name)}
      />
      <PagedTable key={table.name} table={table} populationStyle={populationStyle} />
    </section>
  );
}
