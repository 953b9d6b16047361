import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { createFigures } from "../../analyses/figures.ts";
import { getDescriptor } from "../../analyses/registry.ts";
import { completeView } from "../../analyses/results.ts";
import { formatCount } from "../../model/number-format.ts";
import type { Report } from "../../model/report.ts";
import type { ResultTable } from "../../model/result-table.ts";
import type { Project } from "../../project/project.ts";
import { useUiServices } from "../context.ts";
import { Disclosure } from "../controls/Disclosure.tsx";
import { Select } from "../controls/Select.tsx";
import { saveResultArchive, saveWorkbook } from "../export/save-tables.ts";
import { AppearanceEditor } from "./AppearanceEditor.tsx";
import { FigureCard } from "./FigureCard.tsx";
import { MethodSection } from "./MethodSection.tsx";
import { createReportStyle, createVisibleTables, listPopulations } from "./project-view.ts";
import { TableTabs } from "./TableTabs.tsx";

interface Props {
  report: Report;
  /** The first report of the project's question, which determines the populations' colours. */
  mainReport?: Report;
  project: Project;
  onProjectChange(changes: Partial<Project>): void;
  extraTables?: ResultTable[];
  /** Rendered after the first figure, or before it if it is small. */
  children?: ComponentChildren;
}

/** Figures, then tables, then the method. */
export function ReportBody({
  report,
  mainReport,
  project,
  onProjectChange,
  extraTables = [],
  children,
}: Props) {
  const { runTask, selectedIndividuals } = useUiServices();
  const { analysis, result } = report;
  const storedView = project.views[analysis];
  const populationStyle = useMemo(
    () => createReportStyle(report, project, mainReport ? [mainReport] : []),
    [result, project.appearance, mainReport],
  );
  const figures = useMemo(() => createFigures(report, storedView), [result, storedView]);
  const reportTables = useMemo(
    () => createVisibleTables(report, project),
    [result, storedView, project.hideTruth],
  );
  const tables = [...reportTables, ...extraTables];
  const view = completeView(report, storedView);
  const choices =
    getDescriptor(report)
      .listChoices?.(report)
      .filter(({ options }) => options.length > 1) ?? [];
  const leadingFigureCount = figures[0]?.isHalfWidth ? 0 : 1;
  const cards = figures.map((figure) => (
    <FigureCard
      key={figure.name}
      figure={figure}
      populationStyle={populationStyle}
      table={tables.find(({ name }) => name === figure.tableName)}
    />
  ));
  return (
    <>
      <div class="actions">
        {choices.map(({ key, label, options }) => (
          <Select
            key={key}
            label={label}
            value={view[key]}
            options={options}
            onChange={(value) =>
              onProjectChange({
                views: { ...project.views, [analysis]: { ...storedView, [key]: value } },
              })
            }
          />
        ))}
      </div>
      {cards.slice(0, leadingFigureCount)}
      {children}
      <div class="figures">{cards.slice(leadingFigureCount)}</div>
      {selectedIndividuals.value.size > 0 && (
        <p class="selection-status" role="status">
          {formatCount(selectedIndividuals.value.size, "individual")} selected{" "}
          <button
            type="button"
            class="link"
            onClick={() => (selectedIndividuals.value = new Set())}
          >
            Clear
          </button>
        </p>
      )}
      <Disclosure title="Names, colours and order">
        <AppearanceEditor
          appearance={project.appearance}
          populationStyle={populationStyle}
          populations={listPopulations(report)}
          sites={report.subjects.populations?.names ?? []}
          onChange={(appearance) => onProjectChange({ appearance })}
        />
      </Disclosure>
      <TableTabs tables={tables} populationStyle={populationStyle} />
      <div class="actions">
        <button type="button" onClick={() => saveWorkbook(runTask, analysis, tables)}>
          All tables as a workbook
        </button>
        <button
          type="button"
          onClick={() =>
            saveResultArchive(
              runTask,
              project.hideTruth ? { ...report, truth: undefined } : report,
              tables,
            )
          }
        >
          All as CSV and JSON{analysis === "cluster" && ", with Q tables"}
        </button>
      </div>
      <MethodSection report={report} />
    </>
  );
}
