import type { Harvest } from "../../model/engine-types.ts";
import type { Report } from "../../model/report.ts";
import type { Project } from "../../project/project.ts";
import { Disclosure } from "../../ui/controls/Disclosure.tsx";
import { startAnalyses } from "../actions/run.ts";
import { saveManagersSummary } from "../printable/managers-summary.tsx";
import { updateProject } from "../state/store.ts";

/** The form for harvest totals, which convert shares to counts, and the managers' summary button. */
export function SeasonControls({
  report,
  project,
}: {
  report: Report<"mixture">;
  project: Project;
}) {
  const strata = report.result.mixtures.map(({ name }) => name);
  const harvestsByStratum = new Map(
    report.settings.harvests.map((harvest) => [harvest.stratum, harvest]),
  );
  const applyHarvests = (form: HTMLElement) => {
    const inputs = [...form.querySelectorAll("input")];
    if (!inputs.every((input) => input.reportValidity())) return;
    const harvests = strata.flatMap((stratum, stratumIndex): Harvest[] => {
      const [total, cv] = inputs.slice(2 * stratumIndex).map(({ valueAsNumber }) => valueAsNumber);
      return Number.isNaN(total) ? [] : [{ stratum, total, cv: cv || 0 }];
    });
    updateProject({
      settings: { ...project.settings, mixture: { ...project.settings.mixture, harvests } },
    });
    startAnalyses();
  };
  return (
    <>
      <Disclosure title="Harvest totals, for the catch in fish">
        <div class="panel">
          {strata.map((stratum) => (
            <div key={stratum} class="fields">
              <label class="field">
                Fish harvested in {stratum}
                <input
                  type="number"
                  min={0}
                  step="any"
                  defaultValue={harvestsByStratum.get(stratum)?.total}
                />
              </label>
              <label class="field">
                Its CV in {stratum}, if estimated
                <input
                  type="number"
                  min={0}
                  step="any"
                  placeholder="0"
                  defaultValue={harvestsByStratum.get(stratum)?.cv || undefined}
                />
              </label>
            </div>
          ))}
          <button
            type="button"
            class="primary"
            onClick={({ currentTarget }) =>
              applyHarvests(currentTarget.parentElement as HTMLElement)
            }
          >
            Apply the harvests
          </button>
        </div>
      </Disclosure>
      <div class="actions">
        <button type="button" onClick={() => saveManagersSummary(report, project)}>
          One-page summary for managers
        </button>
      </div>
    </>
  );
}
