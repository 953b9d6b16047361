import { join } from "node:path";
import type { Command } from "commander";
import { version } from "../../../../package.json";
import { findExample, simulateFiles } from "../../engine/simulate-files.ts";
import { generateSeed, getDefaultSettings } from "../../engine/wasm.ts";
import { createFixedFormatter, formatPercent } from "../../model/number-format.ts";
import { RECIPE_FIELDS } from "../../model/recipe-fields.ts";
import { createTable } from "../../model/result-table.ts";
import { addCommonFlags, addFieldFlags, type Flags, getSettings } from "../flags/common.ts";
import { formatDefaultsHelp } from "../flags/defaults-help.ts";
import { writeOutput } from "../io/files.ts";
import { printOutput } from "../io/output.ts";
import { startSession } from "../runtime/start-session.ts";

export function addSimulateCommand(program: Command): void {
  const fields = Object.values(RECIPE_FIELDS).flat();
  const command = program
    .command("simulate")
    .description(
      "Simulate populations with a known truth, and write them to the directory given by --out.",
    )
    .option("--example <name>", "Start from one of the app's examples, such as baltic-salmon.");
  for (const [section, sectionFields] of Object.entries(RECIPE_FIELDS))
    addFieldFlags(command.optionsGroup(`${section}:`), sectionFields);
  addCommonFlags(command);
  command.addHelpText("after", () => formatDefaultsHelp("simulate", fields));
  command.action(async (flags: Flags & { example?: string }) => {
    const { out, threads } = flags;
    await startSession(threads);
    const example = flags.example === undefined ? undefined : findExample(flags.example);
    const recipe = {
      ...(example?.recipe ?? getDefaultSettings().simulate),
      ...getSettings(flags, fields),
    };
    const seed = flags.seed ?? example?.seed ?? generateSeed();
    const startMs = performance.now();
    const { files, truth } = simulateFiles(recipe, seed);
    const timing = { threads, engineSeconds: (performance.now() - startMs) / 1000 };
    if (out !== undefined)
      for (const { name, chunks } of files) writeOutput(join(out, name), chunks);

    const populations = createTable(
      { name: "populations", title: "Populations" },
      truth.populations,
      [
        { heading: "Population", getValue: (name) => name },
        { heading: "Share", getValue: (_, p) => truth.shares[p], formatValue: formatPercent },
        { heading: "Individuals", getValue: (_, p) => truth.counts[p] },
        truth.withheld.length > 0 && {
          heading: "In baseline",
          getValue: (_, p) => (truth.withheld.includes(p) ? "no" : "yes"),
        },
      ],
    );
    const names = files.map(({ name }) => name);
    const createText = () => [
      `Simulated with seed ${seed}. The populations' FST is ${createFixedFormatter(3)(truth.fst)}.`,
      populations,
      out === undefined ? "Give --out to save the files." : `Wrote ${names.join(", ")}.`,
    ];
    const json = {
      truth,
      files: names,
      provenance: { version, seed, settings: recipe, inputs: [] },
      timing,
    };
    await printOutput({ json, createText, createTables: () => [populations], warnings: [] }, flags);
  });
}
