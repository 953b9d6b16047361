/** User-defined population names, colours and order. */
export interface Appearance {
  names: Record<string, string>;
  colours: Record<string, string>;
  /** Keys in display order. Unlisted keys follow. */
  order: string[];
}

export const DEFAULT_APPEARANCE: Appearance = { names: {}, colours: {}, order: [] };

/** The display options selected for a result, such as one k. */
export type View = Record<string, string>;
