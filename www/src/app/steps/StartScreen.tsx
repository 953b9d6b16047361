import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { QUESTIONS } from "../../analyses/questions.ts";
import { LessonList } from "../../lessons/LessonList.tsx";
import { SEED_FIELD } from "../../model/fields.ts";
import { RECIPE_FIELDS } from "../../model/recipe-fields.ts";
import type { Question } from "../../project/project.ts";
import { deleteWork, listWork, type StoredWork } from "../../project/storage.ts";
import { Dialog } from "../../ui/controls/Dialog.tsx";
import { Disclosure } from "../../ui/controls/Disclosure.tsx";
import { Fields } from "../../ui/controls/Fields.tsx";
import { openExample, openSimulation, openStoredWork } from "../actions/open.ts";
import { getProjectTitle } from "../actions/save.ts";
import { DropZone } from "../components/DropZone.tsx";
import { catalogue } from "../state/store.ts";

export function StartScreen() {
  const isSimulatorOpen = useSignal(false);
  return (
    <div class="start-screen">
      <h1>Find the populations in a sample, and the stocks in a catch.</h1>
      <p class="subtitle">
        Homewater works from multilocus genotypes in this browser tab. Nothing is installed or
        uploaded.
      </p>
      <DropZone
        title="Drop your files here, or choose them"
        hint="Genepop, rubias, STRUCTURE, GenAlEx, VCF, laboratory spreadsheets and more, or a saved project. You can also paste cells."
      />
      <div class="cards">
        {Object.entries(QUESTIONS).map(([question, { title, detail, example }]) => (
          <button
            key={question}
            type="button"
            class="card"
            onClick={() => openExample(example, question as Question)}
          >
            <strong>{title}</strong>
            <span>{detail}</span>
            <em>See it on simulated data</em>
          </button>
        ))}
      </div>
      <StoredWorkList />
      <LessonList />
      <section>
        <div class="toolbar">
          <h2>Simulated examples</h2>
          <button type="button" onClick={() => (isSimulatorOpen.value = true)}>
            Simulate your own
          </button>
        </div>
        <ul class="item-list">
          {catalogue.value?.examples.map(({ name, title, description }) => (
            <li key={name}>
              <button type="button" class="link" onClick={() => openExample(name)}>
                {title}
              </button>
              <span>{description}</span>
            </li>
          ))}
        </ul>
      </section>
      {isSimulatorOpen.value && <SimulatorDialog onClose={() => (isSimulatorOpen.value = false)} />}
    </div>
  );
}

function SimulatorDialog({ onClose }: { onClose(): void }) {
  const values = useSignal<{ seed?: number }>({});
  const defaults = catalogue.value?.defaults.simulate;
  const { Essentials, ...advancedSections } = RECIPE_FIELDS;
  const fieldsProps = {
    values: values.value,
    defaults,
    onChange: (newValues: object) => (values.value = newValues),
  };
  const startSimulation = () => {
    const { seed, ...recipe } = values.value;
    openSimulation({ ...defaults, ...recipe }, seed);
    onClose();
  };
  return (
    <Dialog title="Simulate populations with a known truth" onClose={onClose}>
      <Fields
        fields={[...Essentials, { ...SEED_FIELD, emptyDescription: "drawn" }]}
        {...fieldsProps}
      />
      {Object.entries(advancedSections).map(([section, fields]) => (
        <Disclosure key={section} title={section}>
          <Fields fields={fields} {...fieldsProps} />
        </Disclosure>
      ))}
      <button type="button" class="primary" onClick={startSimulation}>
        Simulate
      </button>
    </Dialog>
  );
}

function StoredWorkList() {
  const records = useSignal<[string, StoredWork][]>([]);
  // `listWork` rejects if storage is blocked, and the list then stays empty.
  const loadRecords = () =>
    listWork().then(
      (loadedRecords) => (records.value = loadedRecords),
      () => {},
    );
  useEffect(() => void loadRecords(), []);
  if (records.value.length === 0) return null;
  const deleteRecords = (ids: string[]) => deleteWork(ids).then(loadRecords);
  return (
    <section>
      <div class="toolbar">
        <h2>Stored in this browser</h2>
        <button
          type="button"
          onClick={() =>
            confirm("Delete all work and data stored in this browser?") &&
            deleteRecords(records.value.map(([id]) => id))
          }
        >
          Delete all
        </button>
      </div>
      <ul class="item-list stored-work">
        {records.value.map(([id, { project, savedAt }]) => (
          <li key={id}>
            <button type="button" class="link" onClick={() => openStoredWork(id)}>
              {getProjectTitle(project)}
            </button>
            <span>
              {new Date(savedAt).toLocaleString(undefined, {
                dateStyle: "medium",
                timeStyle: "short",
              })}
            </span>
            <button
              type="button"
              class="link muted"
              aria-label={`Delete ${getProjectTitle(project)}`}
              onClick={() => deleteRecords([id])}
            >
              Delete
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
