import type { Appearance } from "../model/appearance.ts";
import { UNASSIGNED_LABEL, UNKNOWN_LABEL } from "../model/population-names.ts";

/** Colour-blind-safe palettes: Okabe and Ito's, then Paul Tol's. */
const PALETTE = [
  "#0072b2",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#56b4e9",
  "#d55e00",
  "#f0e442",
  "#5b4ab8",
  "#999933",
  "#a23a6c",
  "#99ddc8",
  "#ffaabb",
  "#117733",
  "#eedd88",
  "#aa4499",
  "#aaccee",
  "#8c5a2b",
  "#bbcc33",
  "#ee8866",
  "#44aa99",
];
const GREYS = ["#6b7280", "#a8aeb8", "#474d57", "#c9ced6", "#8a909b"];

export interface PopulationStyle {
  /** The key of population `name` in `Appearance`. */
  getKey(name: string): string;
  getLabel(name: string): string;
  getColour(name: string): string;
  /** A copy of `items`, stably sorted by `Appearance.order`, with unlisted names last. */
  sortItems<T>(items: T[], getName: (item: T) => string): T[];
}

/**
 * `populations` lists every displayed population in palette order, so that each has the same colour
 * in all figures. Cluster numbers are local to one analysis, so their keys include `analysis`.
 */
export function createPopulationStyle(
  appearance: Appearance,
  populations: string[],
  analysis: string,
): PopulationStyle {
  const matchNumberedName = (name: string) => name.match(/^(Cluster|New stock) (\d+)$/);
  const getAppearanceKey = (name: string) =>
    matchNumberedName(name) ? `${analysis}: ${name}` : name;
  const namedPopulations = [...new Set(populations)].filter(
    (name) => !matchNumberedName(name) && name !== UNKNOWN_LABEL,
  );
  const [names, colours] = [appearance.names, appearance.colours].map(
    (overrides) => new Map(Object.entries(overrides)),
  );
  const getDefaultColour = (name: string) => {
    const [, kind, number] = matchNumberedName(name) ?? [];
    if (kind === "New stock") return GREYS[(Number(number) - 1) % GREYS.length];
    if (name === UNKNOWN_LABEL || name === UNASSIGNED_LABEL)
      return GREYS[name === UNKNOWN_LABEL ? 0 : 3];
    const index = kind ? Number(number) - 1 : namedPopulations.indexOf(name);
    return index < 0 ? GREYS[1] : (PALETTE[index] ?? generateColour(index));
  };
  const getRank = (name: string) => {
    const index = appearance.order.indexOf(getAppearanceKey(name));
    return index < 0 ? appearance.order.length : index;
  };
  return {
    getKey: getAppearanceKey,
    getLabel: (name) => names.get(getAppearanceKey(name)) ?? name,
    getColour: (name) => colours.get(getAppearanceKey(name)) ?? getDefaultColour(name),
    sortItems: (items, getName) =>
      items.toSorted((a, b) => getRank(getName(a)) - getRank(getName(b))),
  };
}

/** For an `index` beyond `PALETTE`. The hue advances by the golden angle, so no colour repeats. */
function generateColour(index: number): string {
  const formatChannel = (phase: number) => {
    const value = 135 + 25 * (index % 3) + 65 * Math.cos(2.39996 * index + phase);
    return Math.round(value).toString(16).padStart(2, "0");
  };
  return `#${[0, 2.094, 4.189].map(formatChannel).join("")}`;
}
