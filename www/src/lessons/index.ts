import { baselineLesson } from "./baseline/lesson.tsx";
import { flockLesson } from "./flock/lesson.tsx";
import { missingStockLesson } from "./missing-stock/lesson.tsx";
import { populationsLesson } from "./populations/lesson.tsx";
import type { Lesson } from "./runtime/parse-lesson.ts";

/** In teaching order, keyed by the name in `#lesson=NAME`. */
export const LESSONS = new Map<string, Lesson>([
  ["flock", flockLesson],
  ["how-many", populationsLesson],
  ["missing-stock", missingStockLesson],
  ["baseline", baselineLesson],
]);
