import type { Command } from "commander";
import type { AcceptedInputs } from "../../analyses/shared/descriptor.ts";
import type { AnalysisSession } from "../../engine/session.ts";
import { FILTER_FIELDS } from "../../model/fields.ts";
import type { Inputs } from "../../model/inputs.ts";
import { addFile } from "../io/files.ts";
import { addFieldFlags, addReadFlags, type Flags, getReadOptions, getSettings } from "./common.ts";

interface InputFlags {
  baseline?: string;
  populations?: string;
  groups?: string;
  labels?: string[];
  units?: string;
  strata?: string;
  byPosition?: boolean;
}

export function addInputFlags(command: Command, accepts: AcceptedInputs): void {
  command.optionsGroup("Input options:");
  if (accepts.baseline) {
    command.option(
      "--baseline <file>",
      "Individuals of known origin. Its reading options are those below, as --baseline-format and so on.",
    );
    command.option("--by-position", "Pair the two files' loci in order, whatever their names.");
  }
  command.option("--populations <map>", "A table of individuals and their populations.");
  if (accepts.groups)
    command.option("--groups <map>", "A table of baseline collections and their reporting groups.");
  command.option(
    "--labels <table>",
    "Another side table, or a PLINK map. May be repeated.",
    (path, previous: string[] = []) => [...previous, path],
  );
  if (accepts.units)
    command.option(
      "--units <column>",
      'Individuals with the same label share an origin. "pop" means Genepop blocks.',
    );
  if (accepts.strata)
    command.option(
      "--strata <column>",
      'Estimate each label\'s individuals as a mixture of their own. "pop" means Genepop blocks.',
    );
  addFieldFlags(command.optionsGroup("Filters, all off by default:"), FILTER_FIELDS);
  addReadFlags(command);
  if (accepts.baseline) addReadFlags(command, "baseline-");
}

export function createInputs(session: AnalysisSession, paths: string[], flags: Flags): Inputs {
  const {
    baseline,
    populations,
    groups,
    labels = [],
    units,
    strata,
    byPosition,
  } = flags as InputFlags;
  const addOptionalFile = (path: string | undefined, usage: Parameters<typeof addFile>[2]) =>
    path === undefined ? [] : [addFile(session, path, usage)];
  const files = [
    ...paths.flatMap((path) =>
      addOptionalFile(path, { role: "sample", options: getReadOptions(flags) }),
    ),
    ...addOptionalFile(baseline, { role: "baseline", options: getReadOptions(flags, "baseline-") }),
    ...addOptionalFile(populations, { role: "labels", gives: "population" }),
    ...addOptionalFile(groups, { role: "labels", gives: "reporting-group", labels: "baseline" }),
    ...labels.flatMap((path) => addOptionalFile(path, { role: "labels" })),
  ];
  return {
    files,
    design: { units, strata, byPosition },
    filters: getSettings(flags, FILTER_FIELDS),
  };
}
