import type { DatasetSummary } from "../../engine/describe-files.ts";
import type { ReadQuestion } from "../../model/errors.ts";
import type { FileRole, InputFile, LabelEdit } from "../../model/inputs.ts";
import { formatCount, formatInteger } from "../../model/number-format.ts";
import type { ReadOptions } from "../../model/read-options.ts";
import { Disclosure } from "../../ui/controls/Disclosure.tsx";
import { Select } from "../../ui/controls/Select.tsx";
import { saveFile } from "../../ui/export/save-file.ts";
import {
  changeFile,
  removeFile,
  removeRejectedFile,
  retryRejectedFile,
} from "../actions/inputs.ts";
import { engine, inputSummary, project, type RejectedFile } from "../state/store.ts";
import { PreviewTable, ReadOptionsForm, setColumnRole } from "./FilePreview.tsx";

const ROLE_OPTIONS: [FileRole, string][] = [
  ["sample", "Sample or catch"],
  ["baseline", "Baseline"],
  ["labels", "Side table"],
];

export function FileCard({ file }: { file: InputFile }) {
  const { files, datasets, error } = inputSummary.value;
  const [summary, dataset, blob] = [
    files.get(file.checksum),
    datasets.get(file.checksum),
    engine.contents.get(file.checksum),
  ];
  const setOptions = (options: ReadOptions) => changeFile(file, { options });
  const isExercise = project.value?.hideTruth;
  const question = error?.problem.file === file.name ? error.problem.question : undefined;
  return (
    <section class="panel" aria-label={file.name}>
      <div class="toolbar">
        <h2>{file.name}</h2>
        <span class="tag">{blob ? summary?.format : "not here yet"}</span>
        <span class="spacer" />
        <Select
          label="Use as"
          value={file.role}
          options={ROLE_OPTIONS}
          onChange={(role) => changeFile(file, { role: role as FileRole })}
        />
        {blob && project.value?.simulation && !isExercise && (
          <button type="button" class="link" onClick={() => saveFile(file.name, blob)}>
            Save
          </button>
        )}
        <button type="button" class="link muted" onClick={() => removeFile(file)}>
          Remove
        </button>
      </div>
      {dataset && <DatasetCounts counts={dataset.counts} />}
      {question && (
        <ReadQuestionForm question={question} options={file.options} onChange={setOptions} />
      )}
      {summary && !isExercise && (
        <PreviewTable preview={summary.preview} options={file.options} onChange={setOptions} />
      )}
      {blob && !isExercise && (
        <ReadOptionsForm
          choices={summary?.preview.choices ?? []}
          options={file.options}
          onChange={setOptions}
        />
      )}
      {dataset && dataset.populations.length > 0 && (
        <Disclosure
          title={`Names and reporting groups of ${formatCount(dataset.populations.length, "population")}`}
        >
          <PopulationEditor file={file} populations={dataset.populations} />
        </Disclosure>
      )}
      {file.edits.length > 0 && (
        <button
          type="button"
          class="link"
          onClick={() => changeFile(file, { edits: file.edits.slice(0, -1) })}
        >
          Undo the last of {formatCount(file.edits.length, "edit")}
        </button>
      )}
    </section>
  );
}

export function RejectedFileCard({ file }: { file: RejectedFile }) {
  const { question } = file.error.problem;
  const setOptions = (options: ReadOptions) => retryRejectedFile({ ...file, options });
  return (
    <section class="panel" aria-label={file.name}>
      <div class="toolbar">
        <h2>{file.name}</h2>
        <span class="tag">{question ? "needs an answer" : "not read"}</span>
        <span class="spacer" />
        <button
          type="button"
          class="link"
          onClick={() => retryRejectedFile({ ...file, role: "labels" })}
        >
          Read as a side table
        </button>
        <button type="button" class="link muted" onClick={() => removeRejectedFile(file)}>
          Remove
        </button>
      </div>
      <p class={`notice ${question ? "warning" : "error"}`} role="alert">
        {file.error.message}
      </p>
      {question && (
        <ReadQuestionForm question={question} options={file.options} onChange={setOptions} />
      )}
      <ReadOptionsForm choices={[]} options={file.options} onChange={setOptions} />
    </section>
  );
}

function ReadQuestionForm({
  question,
  options,
  onChange,
}: {
  question: ReadQuestion;
  options: ReadOptions;
  onChange(options: ReadOptions): void;
}) {
  const { option, column, values, preview } = question;
  const applyAnswer = (value: string | number) =>
    onChange(column ? setColumnRole(options, column, `${value}`) : { ...options, [option]: value });
  return (
    <>
      <div class="actions">
        {values.map((value) => (
          <button key={value} type="button" class="primary" onClick={() => applyAnswer(value)}>
            {value}
          </button>
        ))}
      </div>
      <PreviewTable preview={preview} options={options} onChange={onChange} />
    </>
  );
}

function DatasetCounts({ counts }: Pick<DatasetSummary, "counts">) {
  const { individuals, loci, populations, alleles, missingGenotypes } = counts;
  const countsByLabel = {
    Individuals: individuals,
    Loci: loci,
    Populations: populations,
    Alleles: alleles,
    "Missing genotypes": missingGenotypes,
  };
  return (
    <dl class="counts">
      {Object.entries(countsByLabel).map(([name, count]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{formatInteger(count)}</dd>
        </div>
      ))}
    </dl>
  );
}

function PopulationEditor({
  file,
  populations,
}: { file: InputFile } & Pick<DatasetSummary, "populations">) {
  const addEdit = (edit: LabelEdit) => changeFile(file, { edits: [...file.edits, edit] });
  const renderInputCell = (
    label: string,
    value: string | undefined,
    createEdit: (value: string) => LabelEdit,
  ) => (
    <td>
      <input
        type="text"
        aria-label={label}
        key={value}
        defaultValue={value}
        onChange={(event) => addEdit(createEdit(event.currentTarget.value))}
      />
    </td>
  );
  const getEditedLabel = (heading: string, population: string) =>
    file.edits.findLast(
      (edit) => edit.kind === "label" && edit.heading === heading && edit.population === population,
    )?.value;
  const labelHeadings = file.role === "sample" ? ["stratum"] : [];
  return (
    <div class="scroll-region height-limited">
      <table>
        <thead>
          <tr>
            <th>Population (equal names merge)</th>
            <th>Reporting group</th>
            {labelHeadings.map((heading) => (
              <th key={heading}>Column “{heading}”</th>
            ))}
            <th class="number">Individuals</th>
          </tr>
        </thead>
        <tbody>
          {populations.map(({ name: population, group, size }) => (
            <tr key={population}>
              {renderInputCell(`Name of ${population}`, population, (value) => ({
                kind: "rename",
                population,
                value,
              }))}
              {renderInputCell(`Reporting group of ${population}`, group, (value) => ({
                kind: "reporting-group",
                population,
                value,
              }))}
              {labelHeadings.map((heading) =>
                renderInputCell(
                  `${heading} of ${population}`,
                  getEditedLabel(heading, population),
                  (value) => ({
                    kind: "label",
                    population,
                    heading,
                    value,
                  }),
                ),
              )}
              <td class="number">{formatInteger(size)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
