import type { Project } from "../../project/project.ts";
import { useLessonHost } from "../runtime/host.ts";
import type { LessonTask } from "../runtime/tasks.ts";

interface Props {
  loadProject: LessonTask<Project>;
  /** Names the data in the button's label. */
  description?: string;
}

export function OpenInAppButton({ loadProject, description = "these data" }: Props) {
  const host = useLessonHost();
  return (
    <p>
      <button type="button" onClick={() => host.openProject(() => loadProject(host))}>
        Open {description} in the full app
      </button>
    </p>
  );
}
