// What the shared components need from the application that renders them.
import type { Signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";

/**
 * Runs `task` with a progress indicator labelled `stage`, and displays any error that it throws.
 * Resolves to `undefined` if the task fails or is cancelled.
 */
export type TaskRunner = <T>(
  stage: string,
  task: (signal: AbortSignal) => Promise<T>,
) => Promise<T | undefined>;

export interface UiServices {
  runTask: TaskRunner;
  /** Indexes into the individuals of the displayed report. Figures and tables share them. */
  selectedIndividuals: Signal<ReadonlySet<number>>;
}

export const UiContext = createContext<UiServices | undefined>(undefined);

export function useUiServices(): UiServices {
  const services = useContext(UiContext);
  if (!services) throw new Error("useUiServices was called outside a UiContext provider.");
  return services;
}
