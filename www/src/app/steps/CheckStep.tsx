import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { createRequest } from "../../analyses/questions.ts";
import { ANALYSES, getDescriptor } from "../../analyses/registry.ts";
import { createLedgerTable, createTables } from "../../analyses/results.ts";
import { FILTER_FIELDS } from "../../model/fields.ts";
import { formatCount } from "../../model/number-format.ts";
import { getRequestKey } from "../../model/request.ts";
import type { Project } from "../../project/project.ts";
import { Fields } from "../../ui/controls/Fields.tsx";
import { Tabs } from "../../ui/controls/Tabs.tsx";
import { Headline } from "../../ui/report/Headline.tsx";
import { ReportBody } from "../../ui/report/ReportBody.tsx";
import { changeInputs } from "../actions/inputs.ts";
import { runChecks } from "../actions/run.ts";
import { AnalysisSettings } from "../components/AnalysisSettings.tsx";
import {
  activeTaskCount,
  currentReports,
  currentStep,
  inputSummary,
  reportCache,
  selectedIndividuals,
  updateProject,
} from "../state/store.ts";

export function CheckStep({ project }: { project: Project }) {
  const { study, error } = inputSummary.value;
  const selectedScope = useSignal<"sample" | "baseline">(
    project.question === "populations" ? "sample" : "baseline",
  );
  const scope = study?.baseline ? selectedScope.value : "sample";
  const fullProject = { ...project, inputs: { ...project.inputs, within: undefined } };
  const requests = [
    createRequest(fullProject, "summary", scope),
    createRequest(fullProject, "duplicates", scope),
  ];
  const keys = requests.map(getRequestKey);
  const [summary, duplicates] = keys.map((key) => reportCache.value.get(key));
  useEffect(() => {
    if (study) runChecks(requests);
  }, [keys.join(), study]);
  // A selection holds indexes of individuals, which differ between scopes and from the results'.
  useEffect(() => {
    const clearSelection = () => {
      selectedIndividuals.value = new Set();
    };
    clearSelection();
    return clearSelection;
  }, [scope]);

  const duplicatesHeadline = duplicates && getDescriptor(duplicates).createHeadline(duplicates);
  const extraTables = [
    ...(duplicates ? createTables({ ...duplicates, ledger: [] }) : []),
    ...(study?.ledger.length ? [createLedgerTable(study.ledger)] : []),
  ];
  return (
    <>
      {study?.baseline && (
        <Tabs
          label="Which data"
          tabs={[
            ["baseline", "Baseline"],
            ["sample", "Catch"],
          ]}
          selected={scope}
          onChange={(name) => (selectedScope.value = name)}
        />
      )}
      {summary ? (
        <Headline
          report={summary}
          extraDetails={
            duplicatesHeadline && [duplicatesHeadline.sentence, ...duplicatesHeadline.support]
          }
        />
      ) : (
        <h1>{activeTaskCount.value > 0 ? "Checking…" : "Check"}</h1>
      )}
      {error && (
        <p class="notice error" role="alert">
          {error.message}
        </p>
      )}
      <div class="actions">
        <button
          type="button"
          class="primary"
          disabled={!study}
          onClick={() => (currentStep.value = "Analyse")}
        >
          Choose the analysis
        </button>
        {study && activeTaskCount.value === 0 && !(summary && duplicates) && (
          <button type="button" onClick={() => runChecks(requests)}>
            Run the checks
          </button>
        )}
      </div>
      <FilterForm project={project} />
      {summary && (
        <ReportBody
          report={{ ...summary, ledger: [] }}
          mainReport={currentReports.value[0]}
          project={project}
          onProjectChange={updateProject}
          extraTables={extraTables}
        />
      )}
      {(["summary", "duplicates"] as const).map((analysis) => (
        <AnalysisSettings
          key={analysis}
          project={project}
          analysis={analysis}
          title={`Settings: ${ANALYSES[analysis].title.toLowerCase()}`}
        />
      ))}
    </>
  );
}

function FilterForm({ project: { inputs } }: { project: Project }) {
  const ledger = inputSummary.value.study?.ledger ?? [];
  const renderFilterEffect = (key: string) => {
    if (!(key in inputs.filters)) return null;
    const removedCount = ledger.filter(({ filter }) => filter === key).length;
    const otherFilters = Object.entries(inputs.filters).filter(([otherKey]) => otherKey !== key);
    return (
      <span class="filter-effect">
        <strong>
          Removes{" "}
          {/Loc|Allele|Tag/.test(key)
            ? formatCount(removedCount, "locus", "loci")
            : formatCount(removedCount, "individual")}
          .
        </strong>{" "}
        <button
          type="button"
          class="link"
          onClick={() => changeInputs({ filters: Object.fromEntries(otherFilters) })}
        >
          Undo
        </button>
      </span>
    );
  };
  return (
    <section class="panel">
      <h2>Filters</h2>
      <p class="muted">
        Nothing is removed unless you ask, and each removal is listed with its reason.
        {inputSummary.value.study?.baseline && " Loci are judged on the baseline."}
      </p>
      <Fields
        fields={FILTER_FIELDS}
        values={inputs.filters}
        onChange={(filters) => changeInputs({ filters })}
        renderNote={renderFilterEffect}
      />
    </section>
  );
}
