import { createFigures } from "../../analyses/figures.ts";
import { rankGroups } from "../../analyses/mixture/group-ranking.ts";
import { createCatchRows, formatFishCount } from "../../analyses/mixture/season.ts";
import { formatCount, formatPercent } from "../../model/number-format.ts";
import { UNKNOWN_LABEL } from "../../model/population-names.ts";
import type { Report } from "../../model/report.ts";
import { createTable } from "../../model/result-table.ts";
import type { Project } from "../../project/project.ts";
import { saveFile } from "../../ui/export/save-file.ts";
import { Headline } from "../../ui/report/Headline.tsx";
import { createReportStyle } from "../../ui/report/project-view.ts";
import { getFileStem, getProjectTitle } from "../actions/save.ts";
import {
  createHtmlPage,
  formatCurrentTime,
  PrintedFigure,
  PrintedTable,
  renderHtml,
} from "./html-page.tsx";

/** These limits keep the summary to one printed page. */
const MAX_GROUPS = 8;
const MAX_STRATA = 4;

/** Saves a printable page with the headline, one figure and one table. It holds no genotypes. */
export function saveManagersSummary(report: Report<"mixture">, project: Project): void {
  const { result, settings, subjects, ledger, version, seed } = report;
  const { mixtures, season } = result;
  const populationStyle = createReportStyle(report, project, [report]);
  const groups = rankGroups(mixtures)
    .filter(({ maxShare }) => maxShare >= 0.01)
    .slice(0, MAX_GROUPS);
  const rows = [...groups, ...(settings.closed ? [] : [{ name: UNKNOWN_LABEL, index: -1 }])];
  const totals =
    season && new Map(createCatchRows(report, season.catch).map((row) => [row.name, row]));
  const note =
    `Means with ${formatPercent(settings.level, 0)} intervals. Minor groups are left out` +
    `${mixtures.length > MAX_STRATA ? `, and only the latest ${MAX_STRATA} strata are tabulated` : ""}.`;
  const sharesTable = createTable({ name: "shares", title: "Share of the catch", note }, rows, [
    { heading: "Group", getValue: ({ name }) => name, isPopulation: true },
    ...mixtures.slice(-MAX_STRATA).map(({ name, size, groups, unknown }) => ({
      heading: `${name} (n = ${size})`,
      getValue({ index }: (typeof rows)[number]) {
        const { mean, lower, upper } = groups[index] ?? unknown;
        return `${formatPercent(mean, 0)} (${(100 * lower).toFixed(0)}–${(100 * upper).toFixed(0)})`;
      },
    })),
    totals && {
      heading: "Season, in fish",
      getValue({ name }) {
        const total = totals.get(name);
        return (
          total &&
          `${formatFishCount(total.mean)} (${formatFishCount(total.lower)}–${formatFishCount(total.upper)})`
        );
      },
    },
  ]);
  const removedCount = ledger.filter(({ set }) => set === "catch").length;
  const body = (
    <>
      <p class="pre-heading">
        Stock composition · {getProjectTitle(project)}
        {project.simulation && " (simulated data)"} · {formatCurrentTime()}
      </p>
      <Headline report={report} />
      <PrintedFigure figure={createFigures(report)[0]} populationStyle={populationStyle} />
      <PrintedTable table={sharesTable} populationStyle={populationStyle} maxRows={rows.length} />
      <small>
        {formatCount(subjects.ids.length, "fish", "fish")} analysed and {removedCount} removed by
        quality filters, at {formatCount(subjects.loci.length, "locus", "loci")}, against{" "}
        {formatCount(result.collections.length, "baseline collection")}. Homewater {version}, seed{" "}
        {seed}.
      </small>
    </>
  );
  saveFile(
    `${getFileStem(project)}-summary.html`,
    createHtmlPage(`Stock composition: ${getProjectTitle(project)}`, [renderHtml(body)]),
  );
}
