import { ANALYSES } from "../../analyses/registry.ts";
import type { Analysis } from "../../model/request.ts";
import type { Project } from "../../project/project.ts";
import { Disclosure } from "../../ui/controls/Disclosure.tsx";
import { Fields } from "../../ui/controls/Fields.tsx";
import { catalogue, updateProject } from "../state/store.ts";

export function AnalysisSettings({
  project,
  analysis,
  title,
}: {
  project: Project;
  analysis: Analysis;
  title?: string;
}) {
  const values = project.settings[analysis] ?? {};
  const changedCount = Object.keys(values).length;
  return (
    <Disclosure
      title={`${title ?? `Settings of ${ANALYSES[analysis].title}`}${changedCount > 0 ? ` (${changedCount} changed)` : ""}`}
    >
      <Fields
        fields={ANALYSES[analysis].fields}
        values={values}
        defaults={catalogue.value?.defaults[analysis]}
        onChange={(newValues) =>
          updateProject({ settings: { ...project.settings, [analysis]: newValues } })
        }
      />
    </Disclosure>
  );
}
