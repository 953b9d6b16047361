import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useLessonHost } from "../runtime/host.ts";
import type { LessonTask } from "../runtime/tasks.ts";

/** Runs `task`, and renders `children` with its result. */
export function TaskResult<T>({
  task,
  children,
}: {
  task: LessonTask<T>;
  children(result: T): ComponentChildren;
}) {
  const host = useLessonHost();
  const outcome = useSignal<{ task: LessonTask<T>; result?: T } | undefined>(undefined);
  const retryCount = useSignal(0);
  useLayoutEffect(() => {
    let isCurrent = true;
    outcome.value = undefined;
    host
      .runTask("Running the lesson's analysis", () => task(host))
      .then((result) => {
        if (isCurrent) outcome.value = { task, result };
      });
    return () => {
      isCurrent = false;
    };
  }, [task, retryCount.value]);
  if (outcome.value?.task !== task) return <p class="panel placeholder">Working…</p>;
  const { result } = outcome.value;
  if (result !== undefined) return <>{children(result)}</>;
  return (
    <p class="panel placeholder">
      This run did not finish.
      <button type="button" onClick={() => retryCount.value++}>
        Run it again
      </button>
    </p>
  );
}
