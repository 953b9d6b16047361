// The learner's position. The lesson's name is in the URL and the rest is in `history.state`, so it
// survives a reload even if storage is blocked, and is separate from stored work.
import { signal } from "@preact/signals";
import * as v from "valibot";

const stepIndexSchema = v.pipe(v.number(), v.integer(), v.minValue(0));
const progressSchema = v.object({
  name: v.string(),
  step: stepIndexSchema,
  /** The highest step reached. Earlier predictions are final, since their outcomes may be known. */
  furthest: stepIndexSchema,
  /** The key of the chosen option, by the prediction's name. */
  predicted: v.record(v.string(), v.string()),
});

export type LessonProgress = v.InferOutput<typeof progressSchema>;

export const lessonProgress = signal<LessonProgress | undefined>(undefined);

export const createInitialProgress = (name: string): LessonProgress => ({
  name,
  step: 0,
  furthest: 0,
  predicted: {},
});

/** Restores the progress in `history.state` if it belongs to the lesson `name`. */
export function enterLesson(name: string): void {
  const savedProgress: unknown = history.state?.lesson;
  lessonProgress.value =
    v.is(progressSchema, savedProgress) && savedProgress.name === name
      ? savedProgress
      : createInitialProgress(name);
}

export function updateProgress(changes: Partial<LessonProgress>): void {
  if (!lessonProgress.value) return;
  lessonProgress.value = { ...lessonProgress.value, ...changes };
  history.replaceState({ ...history.state, lesson: lessonProgress.value }, "");
}

/** Pushes a history entry, so that the browser's Back button returns to the same step. */
export function leaveLesson(): void {
  if (!lessonProgress.peek()) return;
  lessonProgress.value = undefined;
  history.pushState(null, "", location.pathname + location.search);
}
