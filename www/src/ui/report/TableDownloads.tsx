import type { ResultTable } from "../../model/result-table.ts";
import { useUiServices } from "../context.ts";
import { saveCsv, saveWorkbook } from "../export/save-tables.ts";

export function TableDownloads({ table }: { table: ResultTable }) {
  const { runTask } = useUiServices();
  return (
    <>
      <button
        type="button"
        class="link"
        aria-label={`Save ${table.title} as CSV`}
        onClick={() => saveCsv(runTask, table)}
      >
        CSV
      </button>
      <button
        type="button"
        class="link"
        aria-label={`Save ${table.title} as xlsx`}
        onClick={() => saveWorkbook(runTask, table.name, [table])}
      >
        xlsx
      </button>
    </>
  );
}
