import { useSignal } from "@preact/signals";
import { formatList } from "../../model/number-format.ts";
import type { Report } from "../../model/report.ts";
import type { Project } from "../../project/project.ts";
import { Disclosure } from "../../ui/controls/Disclosure.tsx";
import { Select, toSelectOptions } from "../../ui/controls/Select.tsx";
import { findBaselineFile, regroupCollections } from "../actions/run.ts";
import { inputSummary } from "../state/store.ts";

/** Merges two reporting groups or moves one collection, then reruns the analyses. */
export function RegroupForm({ project }: { project: Project }) {
  const populations =
    inputSummary.value.datasets.get(findBaselineFile(project)?.checksum ?? "")?.populations ?? [];
  const getGroup = ({ name, group }: (typeof populations)[number]) => group ?? name;
  const groups = [...new Set(populations.map(getGroup))];
  const [selectedSource, selectedTarget] = [useSignal(""), useSignal("")];
  const sources = [
    ...groups.map((group) => ({
      label: group,
      members: populations.filter((population) => getGroup(population) === group),
    })),
    ...populations
      .filter((population) => getGroup(population) !== population.name)
      .map((population) => ({ label: `${population.name} (a collection)`, members: [population] })),
  ];
  const source = sources.find(({ label }) => label === selectedSource.value) ?? sources[0];
  const targets = groups.filter((group) => source && group !== getGroup(source.members[0]));
  const target = targets.includes(selectedTarget.value) ? selectedTarget.value : targets[0];
  if (!target) return null;
  return (
    <Disclosure title="Regroup the baseline">
      <div class="actions">
        <Select
          label="Move"
          value={source.label}
          options={toSelectOptions(sources.map(({ label }) => label))}
          onChange={(label) => (selectedSource.value = label)}
        />
        <Select
          label="into"
          value={target}
          options={toSelectOptions(targets)}
          onChange={(group) => (selectedTarget.value = group)}
        />
        <button
          type="button"
          onClick={() =>
            regroupCollections(
              source.members.map(({ name }) => name),
              target,
            )
          }
        >
          Regroup
        </button>
        <small>Groups can be renamed, and edits undone, under Data.</small>
      </div>
    </Disclosure>
  );
}

export function SuggestedMerges({ report: { result } }: { report: Report<"evaluate"> }) {
  const { merges, groups, collections, groupOf } = result;
  const buttons = merges.map((merge) => {
    const names = merge.groups.map((group) => groups[group].name);
    const members = collections.filter((_, collection) =>
      merge.groups.includes(groupOf[collection]),
    );
    return (
      <button
        key={names[0]}
        type="button"
        onClick={() => regroupCollections(members, names.join(" + "))}
      >
        Merge {formatList(names)}
      </button>
    );
  });
  return <div class="actions">{buttons}</div>;
}
