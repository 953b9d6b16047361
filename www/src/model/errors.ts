import type { EngineError } from "./engine-types.ts";
import type { Preview } from "./preview.ts";
import type { ReadOptions } from "./read-options.ts";

/** An ambiguity in a file. Reading again with `option` set to one of `values` resolves it. */
export interface ReadQuestion {
  option: keyof ReadOptions;
  /** For the option `columns`: the key of the column whose role is ambiguous. */
  column?: string;
  values: (string | number)[];
  preview: Preview;
}

export interface InputProblem {
  file?: string;
  line?: number;
  /** The fault, as a sentence. */
  found: string;
  /** The corrective action, as a sentence. */
  fix: string;
  question?: ReadQuestion;
}

/** A failure that the user can correct. Any other error, except a cancellation, is a bug. */
export abstract class UserError extends Error {
  abstract readonly kind: "input" | "resource";

  constructor(readonly problem: InputProblem) {
    const { file, line, found, fix } = problem;
    const location = [file, line && `line ${line}`].filter(Boolean).join(", ");
    super(`${location && `${location}: `}${found} ${fix}`);
  }
}

/** A file or setting is invalid. */
export class InputError extends UserError {
  readonly kind = "input";
}

/** A valid table in which no column is detected as a locus, so it may be a side table. */
export class NoLociError extends InputError {}

/** The input is valid, but memory or a worker is not available for it. */
export class ResourceError extends UserError {
  readonly kind = "resource";
}

export const createOutOfMemoryError = () =>
  new ResourceError({
    found: "This device would not give Homewater the memory that it needs.",
    fix: "Close other tabs and programs and try again, or use fewer loci or individuals.",
  });

export const createCancellation = () => new DOMException("Cancelled.", "AbortError");

export const isCancellation = (error: unknown) =>
  error instanceof Error && error.name === "AbortError";

/** Converts the plain object that the engine throws to an `Error` of the matching class. */
export function toError(thrown: unknown): Error {
  if (thrown instanceof Error) return thrown;
  const error = thrown as EngineError | null | undefined;
  if (error?.kind === "cancelled") return createCancellation();
  if (error?.kind === "input") return new InputError(error);
  if (error?.kind === "resource") return new ResourceError(error);
  return new Error(`${thrown}`);
}

/** Runs `read`, and adds the name `file` to any `InputError` that it throws. */
export async function runWithFileName<T>(file: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const ErrorClass = error instanceof NoLociError ? NoLociError : InputError;
    throw new ErrorClass({ file, ...error.problem });
  }
}
