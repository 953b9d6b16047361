import { QUESTIONS } from "../../analyses/questions.ts";
import type { StudySummary } from "../../engine/session.ts";
import { WRITERS, type WriteFormat } from "../../formats/write.ts";
import type { Field } from "../../model/fields.ts";
import { POPULATION_COLUMN, TRUTH_COLUMN } from "../../model/inputs.ts";
import { formatCount } from "../../model/number-format.ts";
import type { Project } from "../../project/project.ts";
import { Disclosure } from "../../ui/controls/Disclosure.tsx";
import { Fields } from "../../ui/controls/Fields.tsx";
import { Warnings } from "../../ui/controls/Warnings.tsx";
import { changeInputs } from "../actions/inputs.ts";
import { startAnalyses } from "../actions/run.ts";
import { saveConvertedDataset } from "../actions/save.ts";
import { DropZone } from "../components/DropZone.tsx";
import { FileCard, RejectedFileCard } from "../components/FileCard.tsx";
import {
  currentStep,
  inputSummary,
  isQuestionAvailable,
  listMissingFiles,
  project,
  rejectedFiles,
} from "../state/store.ts";

export function DataStep() {
  const currentProject = project.value;
  const { study, error } = inputSummary.value;
  const files =
    currentProject?.inputs.files.filter(
      ({ role }) => !(currentProject.hideTruth && role === "labels"),
    ) ?? [];
  return (
    <>
      <h1>{study ? formatStudyHeadline(study) : "Your data"}</h1>
      {currentProject?.simulation && <p class="subtitle">These data are simulated.</p>}
      {currentProject && listMissingFiles(currentProject).length > 0 && (
        <p class="notice warning">
          This link holds settings but not the data. Drop the files named below on the page.
        </p>
      )}
      {error && (
        <p class="notice error" role="alert">
          {error.message}
        </p>
      )}
      <Warnings items={study?.warnings ?? []} />
      {currentProject && study && (
        <div class="actions">
          <button type="button" class="primary" onClick={() => (currentStep.value = "Check")}>
            Check the data
          </button>
          {isQuestionAvailable(currentProject.question) && (
            <button type="button" onClick={startAnalyses}>
              Run now: {QUESTIONS[currentProject.question].title}
            </button>
          )}
        </div>
      )}
      {rejectedFiles.value.map((file) => (
        <RejectedFileCard key={file.checksum} file={file} />
      ))}
      {files.map((file) => (
        <FileCard key={file.checksum} file={file} />
      ))}
      <DropZone
        title="Add files"
        hint="A baseline, a catch or its next stratum, or a table of populations, reporting groups or sites."
      />
      {currentProject && <DesignForm project={currentProject} />}
      {currentProject && study && <ConversionButtons project={currentProject} study={study} />}
    </>
  );
}

function formatStudyHeadline({ sample, baseline }: StudySummary): string {
  const loci = formatCount(sample.loci, "locus", "loci");
  return baseline
    ? `A catch of ${formatCount(sample.individuals, "individual")} and a baseline of ${formatCount(baseline.populations, "collection")}, with ${loci} in common.`
    : `${formatCount(sample.individuals, "individual")}, typed at ${loci}.`;
}

function DesignForm({ project: { inputs } }: { project: Project }) {
  const samples = inputs.files
    .filter(({ role }) => role === "sample")
    .flatMap(({ checksum }) => inputSummary.value.datasets.get(checksum) ?? []);
  const headings = samples
    .flatMap(({ labels }) => labels)
    .filter((heading) => heading !== TRUTH_COLUMN);
  const columns = {
    ...(samples.some(({ populations }) => populations.length > 0) && {
      [POPULATION_COLUMN]: "Populations or Genepop blocks",
    }),
    ...Object.fromEntries(headings.map((heading) => [heading, `Column ${heading}`])),
  };
  const fields: Field[] = [
    {
      key: "units",
      label: "Sampling units",
      type: "choice",
      choices: { "": "Each individual alone", ...columns },
      help: "Individuals known to share an origin move as one.",
    },
    {
      key: "strata",
      label: "Strata",
      type: "choice",
      choices: { "": "As the files have them", ...columns },
      help: "Each stratum of a catch is estimated as a mixture of its own.",
    },
    {
      key: "byPosition",
      label: "Pair loci by position",
      type: "switch",
      help: "For files whose loci have no names, or other names in the same order.",
    },
  ];
  return (
    <Disclosure
      title="Sampling units and strata"
      isInitiallyOpen={Object.keys(inputs.design).length > 0}
    >
      <Fields
        fields={fields}
        values={inputs.design}
        onChange={(design) => changeInputs({ design })}
      />
    </Disclosure>
  );
}

function ConversionButtons({ project, study }: { project: Project; study: StudySummary }) {
  const scopes = study.baseline ? (["sample", "baseline"] as const) : (["sample"] as const);
  return (
    <Disclosure title="Convert to another format">
      {scopes.map((scope) => (
        <div key={scope} class="actions">
          <span>The {scope}, after any filters:</span>
          {Object.entries(WRITERS).map(([format, { label }]) => (
            <button
              key={format}
              type="button"
              onClick={() => saveConvertedDataset(project, scope, format as WriteFormat)}
            >
              {label}
            </button>
          ))}
        </div>
      ))}
    </Disclosure>
  );
}
