import type { MixtureEstimate } from "../../model/engine-types.ts";

/** The reporting groups, by descending maximum of their mean share over `mixtures`. */
export function rankGroups(mixtures: MixtureEstimate[]) {
  const getMaxShare = (g: number) => Math.max(...mixtures.map(({ groups }) => groups[g].mean));
  return mixtures[0].groups
    .map(({ name }, index) => ({ name, index, maxShare: getMaxShare(index) }))
    .sort((a, b) => b.maxShare - a.maxShare);
}
