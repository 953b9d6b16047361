// A lesson is Markdown: a title, a line of summary, and a step under each second-level heading.
// Fenced `predict` and `show` blocks are interactive; docs/teaching.md describes them.
import { Lexer, Parser, type Token } from "marked";
import type { ComponentType } from "preact";

export interface Prediction {
  name: string;
  question: string;
  options: { key: string; label: string }[];
}

/** The component that a `show` block names. */
export type LessonWidget = ComponentType<{ lesson: Lesson }>;

export type Block =
  | { kind: "text"; html: string }
  | { kind: "predict"; prediction: Prediction }
  | { kind: "show"; Widget: LessonWidget };

export interface LessonStep {
  heading: string;
  blocks: Block[];
}

export interface Lesson {
  title: string;
  summary: string;
  steps: LessonStep[];
}

export function parseLesson(markdown: string, widgets: Record<string, LessonWidget>): Lesson {
  const lesson: Lesson = { title: "", summary: "", steps: [] };
  for (const token of Lexer.lex(markdown).filter(({ type }) => type !== "space")) {
    const step = lesson.steps.at(-1);
    if (token.type === "heading" && token.depth === 1) lesson.title = token.text;
    else if (token.type === "heading") lesson.steps.push({ heading: token.text, blocks: [] });
    else if (step) step.blocks.push(parseBlock(token, widgets));
    else lesson.summary = token.raw.trim();
  }
  return lesson;
}

function parseBlock(token: Token, widgets: Record<string, LessonWidget>): Block {
  if (token.type === "code" && token.lang === "show") {
    const Widget = widgets[token.text];
    if (!Widget) throw new Error(`The show block "${token.text}" names no key of widgets.`);
    return { kind: "show", Widget };
  }
  if (token.type === "code" && token.lang?.startsWith("predict ")) {
    const [question, ...lines]: string[] = token.text.split("\n");
    const options = lines.map((line) => {
      const [key, ...label] = line.split(": ");
      return { key, label: label.join(": ") };
    });
    return { kind: "predict", prediction: { name: token.lang.split(" ")[1], question, options } };
  }
  return { kind: "text", html: Parser.parse([token]) };
}

export const listPredictions = ({ blocks }: LessonStep) =>
  blocks.flatMap((block) => (block.kind === "predict" ? block.prediction : []));
