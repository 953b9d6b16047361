import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { version } from "../../../package.json";
import { LESSONS } from "../lessons/index.ts";
import { LessonPage } from "../lessons/LessonPage.tsx";
import { LessonHostContext } from "../lessons/runtime/host.ts";
import { lessonProgress } from "../lessons/runtime/progress.ts";
import { formatCount } from "../model/number-format.ts";
import { UiContext, type UiServices } from "../ui/context.ts";
import { threadCount } from "../workers/client.ts";
import { isHosted } from "./actions/hosting.ts";
import { lessonHost } from "./actions/lessons.ts";
import { saveOfflineCopy } from "./actions/save.ts";
import { runTask } from "./actions/tasks.ts";
import { Header } from "./components/Header.tsx";
import { DownloadConsent, Notices, TaskProgress } from "./components/Notices.tsx";
import { useDroppedFiles } from "./components/use-dropped-files.ts";
import {
  currentStep,
  notice,
  pageStatus,
  project,
  rejectedFiles,
  type Step,
  selectedIndividuals,
} from "./state/store.ts";
import { AnalyseStep } from "./steps/AnalyseStep.tsx";
import { CheckStep } from "./steps/CheckStep.tsx";
import { DataStep } from "./steps/DataStep.tsx";
import { ResultsStep } from "./steps/ResultsStep.tsx";
import { StartScreen } from "./steps/StartScreen.tsx";

type ScreenName = Step | "Start" | "Lesson";

const UI_SERVICES: UiServices = { runTask, selectedIndividuals };

function getCurrentScreen(): ScreenName {
  if (project.value) return currentStep.value;
  if (rejectedFiles.value.length > 0) return "Data";
  return lessonProgress.value ? "Lesson" : "Start";
}

export function App() {
  const isDragging = useDroppedFiles();
  const mainElement = useRef<HTMLElement>(null);
  const screen = getCurrentScreen();
  const previousScreen = useRef(screen);
  useEffect(() => {
    if (previousScreen.current === screen) return;
    previousScreen.current = screen;
    scrollTo(0, 0);
    mainElement.current?.focus({ preventScroll: true });
  }, [screen]);
  return (
    <UiContext.Provider value={UI_SERVICES}>
      <Header />
      <main
        ref={mainElement}
        tabIndex={-1}
        data-state={pageStatus.value}
        data-threads={threadCount}
        class={isDragging ? "dragging" : ""}
      >
        <Notices />
        <Screen key={screen} screen={screen} />
      </main>
      <footer>
        <span>
          Homewater {version}, on {formatCount(threadCount, "thread")}. Your data stay on this
          machine.
        </span>
        {isHosted && (
          <button type="button" class="link" onClick={saveOfflineCopy}>
            Download for offline use
          </button>
        )}
      </footer>
      <TaskProgress />
      <DownloadConsent />
    </UiContext.Provider>
  );
}

function Screen({ screen }: { screen: ScreenName }) {
  const [error] = useErrorBoundary((error: unknown) => {
    notice.value = { kind: "bug", text: `${error}` };
  });
  if (error) return null;
  const currentProject = project.value;
  if (screen === "Start") return <StartScreen />;
  if (screen === "Lesson") {
    const progress = lessonProgress.value;
    const lesson = progress && LESSONS.get(progress.name);
    if (!lesson) return null;
    return (
      <LessonHostContext.Provider value={lessonHost}>
        <LessonPage key={progress.name} lesson={lesson} progress={progress} />
      </LessonHostContext.Provider>
    );
  }
  if (screen === "Data" || !currentProject) return <DataStep />;
  const StepScreen = { Check: CheckStep, Analyse: AnalyseStep, Results: ResultsStep }[screen];
  return <StepScreen project={currentProject} />;
}
