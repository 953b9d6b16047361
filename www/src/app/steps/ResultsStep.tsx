import { QUESTIONS } from "../../analyses/questions.ts";
import { ANALYSES, getDescriptor } from "../../analyses/registry.ts";
import { createClusterNames } from "../../model/population-names.ts";
import type { Report } from "../../model/report.ts";
import type { Analysis } from "../../model/request.ts";
import type { Project } from "../../project/project.ts";
import { Tabs } from "../../ui/controls/Tabs.tsx";
import { Headline } from "../../ui/report/Headline.tsx";
import { ReportBody } from "../../ui/report/ReportBody.tsx";
import { analyseSubsample, startAnalyses } from "../actions/run.ts";
import { RegroupForm, SuggestedMerges } from "../components/RegroupForm.tsx";
import { SeasonControls } from "../components/SeasonControls.tsx";
import {
  currentReports,
  interimReport,
  isAnalysing,
  isQuestionAvailable,
  requestedRuns,
  updateProject,
} from "../state/store.ts";

export function ResultsStep({ project }: { project: Project }) {
  const runs = requestedRuns.value.map(({ request: { job }, report }) => ({
    analysis: job.analysis,
    report:
      report ?? (interimReport.value?.analysis === job.analysis ? interimReport.value : undefined),
  }));
  const selectedRun = runs.find(({ analysis }) => analysis === project.shown) ?? runs[0];
  const { report } = selectedRun;
  const { within } = project.inputs;
  return (
    <>
      <div class="toolbar">
        <p class="pre-heading">
          {QUESTIONS[project.question].title}
          {project.simulation && <span class="tag">Simulated data</span>}
        </p>
        {runs.length > 1 && (
          <Tabs
            label="Method"
            tabs={runs.map(({ analysis }) => [analysis, ANALYSES[analysis].title])}
            selected={selectedRun.analysis}
            onChange={(name) => updateProject({ shown: name })}
          />
        )}
      </div>
      {report ? (
        <Headline report={report} />
      ) : (
        <h1>{isAnalysing.value ? "Working…" : "No result yet for these data and settings."}</h1>
      )}
      <div class="actions">
        {!isAnalysing.value && runs.some(({ report }) => !report) && (
          <button
            type="button"
            class="primary"
            disabled={!isQuestionAvailable(project.question)}
            onClick={startAnalyses}
          >
            {runs[0].report ? "Run the rest" : "Run"}
          </button>
        )}
        {within && project.question === "populations" && (
          <button type="button" onClick={() => analyseSubsample()}>
            Back to the whole sample
          </button>
        )}
      </div>
      {report && (
        <ReportBody
          key={selectedRun.analysis}
          report={report}
          mainReport={currentReports.value[0]}
          project={project}
          onProjectChange={updateProject}
        >
          {selectedRun === runs[0] && runs.length > 1 && (
            <SecondaryResultCards runs={runs.slice(1)} />
          )}
          {report.analysis === "cluster" && <SubsampleButtons report={report} />}
          {report.analysis === "mixture" && <SeasonControls report={report} project={project} />}
          {report.analysis === "evaluate" && <SuggestedMerges report={report} />}
          {project.question !== "populations" && <RegroupForm project={project} />}
        </ReportBody>
      )}
    </>
  );
}

function SecondaryResultCards({ runs }: { runs: { analysis: Analysis; report?: Report }[] }) {
  return (
    <div class="cards">
      {runs.map(({ analysis, report }) => (
        <button
          key={analysis}
          type="button"
          class="card"
          onClick={() => updateProject({ shown: analysis })}
        >
          <strong>
            {report
              ? getDescriptor(report).createHeadline(report).sentence
              : `${ANALYSES[analysis].title} has not finished.`}
          </strong>
          <span>{ANALYSES[analysis].differenceNote}</span>
          <em>See {ANALYSES[analysis].title}</em>
        </button>
      ))}
    </div>
  );
}

function SubsampleButtons({ report: { result } }: { report: Report<"cluster"> }) {
  if (result.clusters.length < 2) return null;
  const { assignment } = result.byK[result.chosenK - 1];
  const listMembers = (cluster: number) =>
    [...assignment.keys()].filter((individual) => assignment[individual] === cluster);
  return (
    <div class="actions">
      <span>Analyse inside</span>
      {createClusterNames(result.chosenK).map((name, cluster) => (
        <button
          key={name}
          type="button"
          onClick={() => analyseSubsample({ name, individuals: listMembers(cluster) })}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
