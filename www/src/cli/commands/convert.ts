import { join } from "node:path";
import { type Command, Option } from "commander";
import { version } from "../../../../package.json";
import { WRITERS, type WriteFormat } from "../../formats/write.ts";
import { formatCount } from "../../model/number-format.ts";
import { getProvenance } from "../../model/report.ts";
import { addCommonFlags, type Flags } from "../flags/common.ts";
import { addInputFlags, createInputs } from "../flags/inputs.ts";
import { readBytes, writeOutput } from "../io/files.ts";
import { NO_ENGINE_TIME, printOutput } from "../io/output.ts";
import { startSession } from "../runtime/start-session.ts";

export function addConvertCommand(program: Command): void {
  const command = program
    .command("convert <file...>")
    .description("Write genotypes in another format, after any filters.")
    .addOption(
      new Option("--to <format>", "The format to write.")
        .choices(Object.keys(WRITERS))
        .makeOptionMandatory(),
    )
    .option(
      "-o, --output <file>",
      "Write here. Without this, --out or --json, the file is printed.",
    );
  addInputFlags(command, { groups: true });
  addCommonFlags(command);
  command.action(async (paths: string[], flags: Flags & { to: WriteFormat; output?: string }) => {
    const { to, output, out, seed = null } = flags;
    const session = await startSession(flags.threads);
    const inputs = createInputs(session, paths, flags);
    const { chunks, counts, warnings } = await session.convertDataset(inputs, "sample", to);
    const [path, ...copies] = [
      output,
      out && join(out, `converted.${WRITERS[to].extension}`),
    ].filter((path) => path !== undefined);
    const isSaved = path !== undefined;
    if (isSaved) writeOutput(path, chunks);
    else if (!flags.json) for (const chunk of chunks) process.stdout.write(chunk);
    for (const copy of copies) writeOutput(copy, readBytes(path));
    const provenance = getProvenance({ version, seed, settings: { to }, inputs });
    const summary = `Wrote ${formatCount(counts.individuals, "individual")} and ${formatCount(counts.loci, "locus", "loci")} as ${WRITERS[to].label}.`;
    await printOutput(
      {
        json: {
          format: to,
          ...counts,
          text: isSaved ? undefined : [...chunks].join(""),
          warnings,
          provenance,
          timing: NO_ENGINE_TIME,
        },
        createText: () => (isSaved ? [summary] : []),
        warnings,
      },
      flags,
    );
  });
}
