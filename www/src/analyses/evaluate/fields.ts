import type { AnalysisField } from "../shared/descriptor.ts";

type SettingKey = AnalysisField<"evaluate">["key"];

const createSwitchField = (
  key: SettingKey,
  label: string,
  help: string,
): AnalysisField<"evaluate"> => ({
  key,
  label,
  help,
  type: "switch",
});
const createCountField = (
  key: SettingKey,
  label: string,
  help: string,
): AnalysisField<"evaluate"> => ({
  key,
  label,
  help,
  type: "count",
});

export const EVALUATE_FIELDS: AnalysisField<"evaluate">[] = [
  createSwitchField(
    "pure",
    "100% simulations",
    "Mixtures of one group alone, each fish left out in turn.",
  ),
  createSwitchField(
    "proof",
    "Proof tests",
    "Mixtures of one group alone, held out of the baseline.",
  ),
  createSwitchField("mixtures", "Realistic mixtures", "Mixtures of many groups."),
  createSwitchField("sweep", "Sweep", "Each group from 1% to 100% of a mixture."),
  createSwitchField(
    "unknown",
    "Missing groups",
    "Whether each group would be noticed if the baseline lacked it.",
  ),
  createSwitchField("loci", "Number of loci", "Accuracy with fewer loci, ranked on other fish."),
  createSwitchField(
    "sampleSizes",
    "Sample sizes",
    "Precision against the size of the catch sample.",
  ),
  {
    key: "minCorrect",
    label: "The line to pass",
    type: "number",
    help: "The mean estimate that a group must reach when it is the whole mixture.",
  },
  createCountField("mixtureSize", "Mixture size", "The fish in each test mixture."),
  {
    key: "expectedShares",
    label: "Expected shares",
    type: "shares",
    emptyDescription: "random",
    help: "The make-up of realistic mixtures, such as North=60,South=40.",
  },
  createCountField("replicates", "Realistic mixtures, replicates", "Also at each sample size."),
  createCountField("pureReplicates", "100% simulations, replicates", "For each group."),
  createCountField("proofReplicates", "Proof tests, replicates", "For each group."),
  createCountField("sweepReplicates", "Sweep, replicates", "For each group at each share."),
  createCountField("unknownReplicates", "Missing groups, replicates", "For each group."),
  {
    key: "unknownShare",
    label: "Missing group's share",
    type: "number",
    help: "Of its test mixture.",
  },
  {
    key: "prior",
    label: "Prior flat over",
    type: "choice",
    choices: { groups: "Reporting groups", collections: "Collections" },
    help: "In each test mixture.",
  },
  createCountField("sweeps", "Sweeps", "Of each test mixture's chain."),
  {
    key: "level",
    label: "Interval level",
    type: "number",
    help: "The probability in each interval.",
  },
];
