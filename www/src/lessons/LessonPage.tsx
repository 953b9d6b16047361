import { useEffect, useRef } from "preact/hooks";
import { PredictionForm } from "./components/Prediction.tsx";
import { type Block, type Lesson, listPredictions } from "./runtime/parse-lesson.ts";
import {
  createInitialProgress,
  type LessonProgress,
  leaveLesson,
  updateProgress,
} from "./runtime/progress.ts";
import "./lessons.css";

/** Renders one step, so that it fits a projector and no outcome is visible before its prediction. */
export function LessonPage({ lesson, progress }: { lesson: Lesson; progress: LessonProgress }) {
  const lastIndex = lesson.steps.length - 1;
  const index = Math.min(progress.step, lastIndex);
  const step = lesson.steps[index];
  const needsPrediction = listPredictions(step).some(({ name }) => !progress.predicted[name]);
  const goToStep = (step: number) =>
    updateProgress({ step, furthest: Math.max(step, progress.furthest) });
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    scrollTo(0, 0);
    heading.current?.focus({ preventScroll: true });
  }, [index]);
  return (
    <article class="lesson">
      <div class="toolbar">
        <p class="pre-heading">
          {lesson.title}
          <span class="tag">Simulated data</span>
        </p>
        <p class="pre-heading">
          Step {index + 1} of {lastIndex + 1}
        </p>
      </div>
      <h1 ref={heading} tabIndex={-1}>
        {step.heading}
      </h1>
      {step.blocks.map((block, blockIndex) => (
        <BlockView
          key={`${index} ${blockIndex}`}
          block={block}
          lesson={lesson}
          isFinal={index < progress.furthest && !needsPrediction}
        />
      ))}
      <div class="actions step-navigation">
        {index > 0 && (
          <button type="button" onClick={() => goToStep(index - 1)}>
            Back
          </button>
        )}
        {index < lastIndex ? (
          <button
            type="button"
            class="primary"
            disabled={needsPrediction}
            onClick={() => goToStep(index + 1)}
          >
            Next: {lesson.steps[index + 1].heading}
          </button>
        ) : (
          <>
            <button
              type="button"
              onClick={() => updateProgress(createInitialProgress(progress.name))}
            >
              Start again
            </button>
            <button type="button" class="primary" onClick={leaveLesson}>
              Finish
            </button>
          </>
        )}
        {needsPrediction && <span class="muted">Make your prediction to go on.</span>}
      </div>
    </article>
  );
}

function BlockView({ block, lesson, isFinal }: { block: Block; lesson: Lesson; isFinal: boolean }) {
  switch (block.kind) {
    case "text":
      return <div class="prose" dangerouslySetInnerHTML={{ __html: block.html }} />;
    case "predict":
      return <PredictionForm prediction={block.prediction} isFinal={isFinal} />;
    case "show":
      return <block.Widget lesson={lesson} />;
  }
}
