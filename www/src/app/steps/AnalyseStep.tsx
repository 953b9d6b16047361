import { QUESTIONS } from "../../analyses/questions.ts";
import { ANALYSES } from "../../analyses/registry.ts";
import { SEED_FIELD } from "../../model/fields.ts";
import type { Analysis } from "../../model/request.ts";
import type { Project, Question } from "../../project/project.ts";
import { Fields } from "../../ui/controls/Fields.tsx";
import { changeSeed, startAnalyses } from "../actions/run.ts";
import { AnalysisSettings } from "../components/AnalysisSettings.tsx";
import { isQuestionAvailable, updateProject } from "../state/store.ts";

const UNAVAILABLE_REASONS = {
  sample: "",
  pair: "Needs a baseline and a catch.",
  baseline: "Needs individuals of known populations.",
};

export function AnalyseStep({ project }: { project: Project }) {
  const [mainAnalysis, ...secondaryAnalyses]: Analysis[] = QUESTIONS[project.question].analyses;
  const setSkipped = (analysis: Analysis, isSkipped: boolean) =>
    updateProject({
      skipped: [
        ...project.skipped.filter((skipped) => skipped !== analysis),
        ...(isSkipped ? [analysis] : []),
      ],
    });
  return (
    <>
      <h1>What would you like to know?</h1>
      <fieldset class="cards" aria-label="Question">
        {(Object.keys(QUESTIONS) as Question[]).map((question) => (
          <label key={question} class="card">
            <input
              type="radio"
              name="question"
              checked={project.question === question}
              disabled={!isQuestionAvailable(question)}
              onChange={() => updateProject({ question, shown: undefined })}
            />
            <strong>{QUESTIONS[question].title}</strong>
            <span>
              {isQuestionAvailable(question)
                ? QUESTIONS[question].detail
                : UNAVAILABLE_REASONS[QUESTIONS[question].dataScope]}
            </span>
          </label>
        ))}
      </fieldset>
      <div class="actions">
        <button
          type="button"
          class="primary"
          disabled={!isQuestionAvailable(project.question)}
          onClick={startAnalyses}
        >
          Run
        </button>
        <span class="muted">The defaults suit most data.</span>
      </div>
      <section class="panel">
        <h2>{ANALYSES[mainAnalysis].title}</h2>
        <p class="muted">{ANALYSES[mainAnalysis].purpose}</p>
        <AnalysisSettings project={project} analysis={mainAnalysis} />
      </section>
      {secondaryAnalyses.map((analysis) => (
        <section key={analysis} class="panel">
          <div class="toolbar">
            <h2>{ANALYSES[analysis].title}</h2>
            <label>
              <input
                type="checkbox"
                checked={!project.skipped.includes(analysis)}
                onChange={(event) => setSkipped(analysis, !event.currentTarget.checked)}
              />{" "}
              Also run {ANALYSES[analysis].title}
            </label>
          </div>
          <p class="muted">{ANALYSES[analysis].purpose}</p>
          <AnalysisSettings project={project} analysis={analysis} />
        </section>
      ))}
      <Fields
        fields={[SEED_FIELD]}
        values={{ seed: project.seed }}
        onChange={({ seed }) => changeSeed(seed as number | undefined)}
      />
    </>
  );
}
