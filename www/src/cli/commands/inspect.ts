import type { Command } from "commander";
import { version } from "../../../../package.json";
import { formatCount } from "../../model/number-format.ts";
import { getProvenance } from "../../model/report.ts";
import { createTable } from "../../model/result-table.ts";
import { addCommonFlags, type Flags } from "../flags/common.ts";
import { addInputFlags, createInputs } from "../flags/inputs.ts";
import { NO_ENGINE_TIME, printOutput } from "../io/output.ts";
import { startSession } from "../runtime/start-session.ts";

export function addInspectCommand(program: Command): void {
  const command = program
    .command("inspect <file>")
    .description("Show how a file is read, and how it fits a baseline.");
  addInputFlags(command, { baseline: true, groups: true });
  addCommonFlags(command);
  command.action(async (path: string, flags: Flags) => {
    const session = await startSession(1);
    const inputs = createInputs(session, [path], flags);
    const [file] = inputs.files;
    const { format, preview } = await session.describeFile(file);
    const [{ counts, populations }] = (await session.describeDatasets(inputs)).values();
    const { baseline, warnings } = await session.describeStudy(inputs);
    const json = {
      format,
      ...counts,
      sharedLoci: baseline?.loci,
      populationSizes: populations,
      choices: Object.fromEntries(preview.choices.map(({ option, value }) => [option, value])),
      warnings,
      provenance: getProvenance({ version, seed: flags.seed ?? null, settings: {}, inputs }),
      timing: NO_ENGINE_TIME,
    };
    const sizes = createTable({ name: "populations", title: "Populations" }, populations, [
      { heading: "Population", getValue: ({ name }) => name },
      populations.some(({ group }) => group) && {
        heading: "Group",
        getValue: ({ group }) => group,
      },
      { heading: "Individuals", getValue: ({ size }) => size },
    ]);
    const labelColumns = preview.columns.filter(
      ({ role }) => !["locus", "haploid", "band", "dosage"].includes(role),
    );
    const createText = () => [
      `${file.name}: ${format}, with ${formatCount(counts.individuals, "individual")}, ${formatCount(counts.loci, "locus", "loci")}, ` +
        `${formatCount(counts.populations, "population")}, ${formatCount(counts.alleles, "allele")} and ${formatCount(counts.missingGenotypes, "missing genotype")}.`,
      labelColumns
        .map(
          ({ number, heading, role }) => `Column ${number}${heading && ` (${heading})`}: ${role}`,
        )
        .join("\n"),
      baseline ? `It shares ${formatCount(baseline.loci, "locus", "loci")} with the baseline.` : "",
      populations.length > 0 ? sizes : "",
    ];
    await printOutput({ json, createText, createTables: () => [sizes], warnings }, flags);
  });
}
