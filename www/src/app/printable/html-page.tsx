// Standalone HTML pages, which need no scripts.

import { type ComponentChildren, render } from "preact";
import type { Figure } from "../../charts/figure.ts";
import type { PopulationStyle } from "../../charts/population-style.ts";
import { formatInteger } from "../../model/number-format.ts";
import { renderStandaloneSvg } from "../../ui/export/save-figure.ts";
import { StaticTable, type TableProps } from "../../ui/report/StaticTable.tsx";
import styles from "../../ui/styles/printable.css?inline";

const CONTENT_SECURITY_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/** Serialises through the DOM, which escapes users' text. */
export function renderHtml(content: ComponentChildren): string {
  const root = document.createElement("div");
  render(content, root);
  return root.innerHTML;
}

/** `body` is inserted as HTML, without escaping. */
export function createHtmlPage(title: string, body: BlobPart[]): Blob {
  const head = `<meta charset="utf-8"><meta name="viewport" content="width=device-width"><meta http-equiv="Content-Security-Policy" content="${CONTENT_SECURITY_POLICY}">${renderHtml(<title>{title}</title>)}<style>${styles}</style>`;
  const opening = `<!doctype html>\n<html lang="en"><head>${head}</head><body><main>`;
  return new Blob([opening, ...body, "</main></body></html>\n"]);
}

export function PrintedFigure({
  figure,
  populationStyle,
}: {
  figure: Figure;
  populationStyle: PopulationStyle;
}) {
  return (
    <figure class={figure.isHalfWidth ? "" : "wide"}>
      <h3>{figure.title}</h3>
      <div
        dangerouslySetInnerHTML={{ __html: renderStandaloneSvg(figure, populationStyle).text }}
      />
      <figcaption>{figure.caption}</figcaption>
    </figure>
  );
}

export function PrintedTable({
  table,
  populationStyle,
  maxRows,
}: TableProps & { maxRows: number }) {
  if (table.rowCount === 0) return null;
  const truncationNote =
    table.rowCount > maxRows
      ? `The first ${maxRows} of ${formatInteger(table.rowCount)} rows; the project has them all. `
      : "";
  return (
    <section>
      <h3>{table.title}</h3>
      <StaticTable table={table} populationStyle={populationStyle} maxRows={maxRows} />
      <small>
        {truncationNote}
        {table.note}
      </small>
    </section>
  );
}

export const formatCurrentTime = () =>
  new Date().toLocaleString(undefined, { dateStyle: "long", timeStyle: "short" });
