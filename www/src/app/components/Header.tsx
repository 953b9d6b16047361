import { useSignal } from "@preact/signals";
import { leaveLesson } from "../../lessons/runtime/progress.ts";
import { replaceProject } from "../actions/inputs.ts";
import { runExclusiveTask } from "../actions/tasks.ts";
import { currentStep, inputSummary, project, STEPS } from "../state/store.ts";
import { ShareDialog } from "./ShareDialog.tsx";

export function Header() {
  const isShareDialogOpen = useSignal(false);
  const currentProject = project.value;
  const openStartScreen = () =>
    runExclusiveTask("", async () => {
      leaveLesson();
      replaceProject(undefined);
    });
  return (
    <header>
      <button
        type="button"
        class="brand"
        onClick={openStartScreen}
        title="Back to the start. Your work stays in this browser."
      >
        <svg viewBox="0 0 64 64" aria-hidden="true">
          <path d="M32 58V38M32 38C32 26 16 28 14 8M32 38C32 28 46 30 50 8M43 26C38 20 33 18 32 8" />
        </svg>
        Homewater
      </button>
      {currentProject && (
        <>
          <nav aria-label="Steps">
            {STEPS.map((name, index) => (
              <button
                key={name}
                type="button"
                aria-current={currentStep.value === name ? "step" : undefined}
                disabled={
                  name !== "Data" &&
                  !inputSummary.value.study &&
                  !(name === "Check" && inputSummary.value.datasets.size > 0)
                }
                onClick={() => (currentStep.value = name)}
              >
                <span aria-hidden="true">{index + 1}</span>
                {name}
              </button>
            ))}
          </nav>
          <button type="button" onClick={() => (isShareDialogOpen.value = true)}>
            Save or share
          </button>
          {isShareDialogOpen.value && (
            <ShareDialog
              project={currentProject}
              onClose={() => (isShareDialogOpen.value = false)}
            />
          )}
        </>
      )}
    </header>
  );
}
