import { effect } from "@preact/signals";
import { LESSONS } from "../../lessons/index.ts";
import type { LessonHost } from "../../lessons/runtime/host.ts";
import { enterLesson, leaveLesson } from "../../lessons/runtime/progress.ts";
import { InputError } from "../../model/errors.ts";
import { formatTruncatedList, quoteText } from "../../model/text-format.ts";
import { engine, project, rejectedFiles, runJob } from "../state/store.ts";
import { replaceProject } from "./inputs.ts";
import { openProject, simulateProject } from "./open.ts";
import { runExclusiveTask, runTask } from "./tasks.ts";

export const lessonHost: LessonHost = {
  runTask,
  runJob,
  traceFlockRun: (...args) => engine.call((api) => api.session.traceFlockRun(...args)),
  simulateProject,
  simulateTruth: (recipe, seed) =>
    engine.call(async (api) => (await api.simulateFiles(recipe, seed)).truth),
  openProject: (loadProject) =>
    runExclusiveTask("Simulating", async () => openProject(await loadProject())),
};

/** Closes the current project, which remains in the browser's storage. */
export const openLesson = (name: string) =>
  runExclusiveTask("Opening the lesson", async () => {
    if (!LESSONS.has(name)) {
      throw new InputError({
        found: `There is no lesson ${quoteText(name)}.`,
        fix: `Choose from ${formatTruncatedList([...LESSONS.keys()])}.`,
      });
    }
    replaceProject(undefined);
    enterLesson(name);
  });

/** Leaves the lesson whenever a project is opened or a dropped file is rejected. */
export function leaveLessonWhenDataOpen(): void {
  effect(() => {
    if (project.value || rejectedFiles.value.length > 0) leaveLesson();
  });
}
