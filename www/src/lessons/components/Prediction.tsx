import type { ComponentChildren } from "preact";
import { type Lesson, listPredictions, type Prediction } from "../runtime/parse-lesson.ts";
import { lessonProgress, updateProgress } from "../runtime/progress.ts";

export function PredictionForm({
  prediction,
  isFinal,
}: {
  prediction: Prediction;
  isFinal: boolean;
}) {
  const { name, question, options } = prediction;
  const predicted = lessonProgress.value?.predicted;
  return (
    <fieldset class="prediction" disabled={isFinal}>
      <legend>
        <span class="pre-heading">Your prediction</span>
        {question}
      </legend>
      {options.map(({ key, label }) => (
        <label key={key}>
          <input
            type="radio"
            name={name}
            checked={predicted?.[name] === key}
            onChange={() => updateProgress({ predicted: { ...predicted, [name]: key } })}
          />
          {label}
        </label>
      ))}
    </fieldset>
  );
}

interface OutcomeProps {
  lesson: Lesson;
  predictionName: string;
  /** The key of the option that matches the result. */
  outcomeKey: string;
  /** The results that determine `outcomeKey`. */
  children: ComponentChildren;
}

/** Compares the learner's prediction with the engine's result. */
export function PredictionOutcome({ lesson, predictionName, outcomeKey, children }: OutcomeProps) {
  const prediction = lesson.steps
    .flatMap(listPredictions)
    .find(({ name }) => name === predictionName);
  const getOptionLabel = (optionKey?: string) =>
    prediction?.options.find(({ key }) => key === optionKey)?.label;
  if (!getOptionLabel(outcomeKey))
    throw new Error(`The prediction "${predictionName}" has no option "${outcomeKey}".`);
  const predictedKey = lessonProgress.value?.predicted[predictionName];
  return (
    <section class="prediction-outcome" aria-label={prediction?.question}>
      <p class="pre-heading">{prediction?.question}</p>
      <dl>
        <dt>You predicted</dt>
        <dd>
          {getOptionLabel(predictedKey)}{" "}
          {predictedKey === outcomeKey && <span class="tag">Right</span>}
        </dd>
        <dt>What happened</dt>
        <dd>
          <strong>{getOptionLabel(outcomeKey)}.</strong> {children}
        </dd>
      </dl>
    </section>
  );
}
