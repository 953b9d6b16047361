import { createFigures } from "../../analyses/figures.ts";
import { QUESTIONS } from "../../analyses/questions.ts";
import { getDescriptor } from "../../analyses/registry.ts";
import { createLedgerTable } from "../../analyses/results.ts";
import { InputError } from "../../model/errors.ts";
import { ARCHIVE_LINK, ARCHIVE_URL, PROJECT_EXTENSION } from "../../project/file-signatures.ts";
import type { Project } from "../../project/project.ts";
import { saveFile } from "../../ui/export/save-file.ts";
import { Headline } from "../../ui/report/Headline.tsx";
import { MethodSection } from "../../ui/report/MethodSection.tsx";
import { createReportStyle, createVisibleTables } from "../../ui/report/project-view.ts";
import { encodeBase64, mapInTimeSlices } from "../../ui/scheduler.ts";
import { createProjectArchive, getFileStem, getProjectTitle } from "../actions/save.ts";
import { runTask } from "../actions/tasks.ts";
import { currentReports } from "../state/store.ts";
import {
  createHtmlPage,
  formatCurrentTime,
  PrintedFigure,
  PrintedTable,
  renderHtml,
} from "./html-page.tsx";

const MAX_ROWS = { summary: 1000, other: 60 };
/** In base64, a larger archive would exceed a browser's string length when it is reopened. */
const MAX_ARCHIVE_BYTES = 300e6;

/** Saves one HTML file with every result, the quality ledger, the methods and the project itself. */
export const saveReport = (project: Project) =>
  runTask("Writing the report", async (signal) => {
    const reports = currentReports.value;
    const [{ ledger }] = reports;
    const archive = await createProjectArchive(project, signal);
    if (archive.size > MAX_ARCHIVE_BYTES) {
      throw new InputError({
        found: `This project is past the limit of ${MAX_ARCHIVE_BYTES / 1e6} MB for a report.`,
        fix: "Save the project, and the figures by themselves.",
      });
    }
    const sections = [];
    for (const report of reports) {
      const populationStyle = createReportStyle(report, project, reports);
      const figures = await mapInTimeSlices(
        createFigures(report, project.views[report.analysis]),
        (figure) => renderHtml(<PrintedFigure figure={figure} populationStyle={populationStyle} />),
      );
      const tables = await mapInTimeSlices(
        createVisibleTables({ ...report, ledger: [] }, project),
        (table) => {
          const maxRows = table.isSummary ? MAX_ROWS.summary : MAX_ROWS.other;
          return renderHtml(
            <PrintedTable table={table} populationStyle={populationStyle} maxRows={maxRows} />,
          );
        },
      );
      sections.push(
        "<article>",
        renderHtml(
          <>
            <p class="pre-heading">{getDescriptor(report).title}</p>
            <Headline report={report} />
          </>,
        ),
        `<div class="figures">${figures.join("")}</div>`,
        ...tables,
        renderHtml(<MethodSection report={report} />),
        "</article>",
      );
    }
    const [htmlBeforeArchive, htmlAfterArchive] = renderHtml(
      <>
        <p class="pre-heading">
          {getProjectTitle(project)}
          {project.simulation && " (simulated data)"} · {QUESTIONS[project.question].title} ·{" "}
          {formatCurrentTime()}
        </p>
        <p class="screen-only">
          This report holds genotypes. Drop it on Homewater to reopen the analysis, or{" "}
          <a href={ARCHIVE_URL} download={getFileStem(project) + PROJECT_EXTENSION}>
            save its project file
          </a>
          .
        </p>
      </>,
    ).split(ARCHIVE_LINK);
    const encodedArchive = await encodeBase64(archive);
    signal.throwIfAborted();
    const ledgerHtml = renderHtml(
      <>
        <h2>Quality ledger</h2>
        {ledger.length === 0 && <p>No individual or locus was removed by a filter.</p>}
        <PrintedTable
          table={createLedgerTable(ledger)}
          populationStyle={createReportStyle(reports[0], project, reports)}
          maxRows={MAX_ROWS.summary}
        />
      </>,
    );
    const body = [
      htmlBeforeArchive,
      ARCHIVE_LINK,
      encodedArchive,
      htmlAfterArchive,
      ...sections,
      ledgerHtml,
    ];
    saveFile(
      `${getFileStem(project)}-report.html`,
      createHtmlPage(`Homewater report: ${getProjectTitle(project)}`, body),
    );
  });
