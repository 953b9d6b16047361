import type { Proportion, UnitEvidence } from "../../model/engine-types.ts";
import type { Report } from "../../model/report.ts";

/** A source, or a reporting group of sources. */
export interface Share {
  name: string;
  inBaseline: boolean;
  proportion: Proportion;
}

export const sortByCount = <T extends Share>(shares: T[]) =>
  shares.toSorted((a, b) => b.proportion.count - a.proportion.count);

/** The indexes of the sources to which at least one individual is assigned. */
export const listNonEmptySources = ({ result: { sources } }: Report<"baps">) =>
  [...sources.keys()].filter((source) => sources[source].proportion.count > 0);

/** Each individual's sampling unit, or `undefined` if that unit has no genotype. */
export function getUnitsByIndividual({ result }: Report<"baps">): (UnitEvidence | undefined)[] {
  const units = result.assignment.map((): UnitEvidence | undefined => undefined);
  for (const unit of result.units) for (const member of unit.members) units[member] = unit;
  return units;
}

export const hasReportingGroups = ({ result }: Report<"baps">) =>
  result.sources.some(({ name, group }) => result.groups[group].name !== name);
