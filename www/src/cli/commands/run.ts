import { join } from "node:path";
import type { Command } from "commander";
import { createRequests } from "../../analyses/questions.ts";
import { ANALYSES, ANALYSIS_NAMES } from "../../analyses/registry.ts";
import { simulateFiles } from "../../engine/simulate-files.ts";
import type { Harvest } from "../../model/engine-types.ts";
import { InputError, runWithFileName } from "../../model/errors.ts";
import type { Report } from "../../model/report.ts";
import { formatTruncatedList } from "../../model/text-format.ts";
import { addCommonFlags, addFieldFlags, type Flags } from "../flags/common.ts";
import { addFile, addSource, readBytes } from "../io/files.ts";
import { createReportOutput, printOutput, saveOutput } from "../io/output.ts";
import { SAVE_FLAG, saveProject } from "../io/save-project.ts";
import { startSession } from "../runtime/start-session.ts";

export function addRunCommand(program: Command): void {
  const command = program
    .command("run <project> [file...]")
    .description(
      "Repeat a saved project or report. Files that it does not hold join it as further strata of the catch.",
    );
  addFieldFlags(
    command,
    ANALYSES.mixture.fields.filter(({ key }) => key === "harvests"),
  );
  addCommonFlags(command);
  command.option(...SAVE_FLAG);
  command.action(async (path: string, extraPaths: string[], flags: Flags) => {
    const session = await startSession(flags.threads);
    const { openSavedFile } = await import("../../project/bundle.ts");
    const { project, contents } = await runWithFileName(path, async () =>
      openSavedFile(readBytes(path), ANALYSIS_NAMES),
    );
    const simulated = project.simulation
      ? simulateFiles(project.simulation.recipe, project.simulation.seed).files
      : [];
    const embedded = [
      ...[...contents.values()].map((bytes) => [bytes]),
      ...simulated.map(({ chunks }) => Array.from(chunks, (chunk) => Buffer.from(chunk))),
    ];
    const { files } = project.inputs;
    const options = files.findLast(({ role }) => role === "sample")?.options ?? {};
    const givenFiles = extraPaths.map((path) =>
      addFile(session, path, { role: "sample", options }),
    );
    const availableChecksums = new Set([
      ...embedded.map((chunks) => addSource(session, () => chunks)),
      ...givenFiles.map(({ checksum }) => checksum),
    ]);
    const missingNames = files
      .filter(({ checksum }) => !availableChecksums.has(checksum))
      .map(({ name }) => name);
    if (missingNames.length > 0) {
      throw new InputError({
        file: path,
        found: `It does not hold ${formatTruncatedList(missingNames)}.`,
        fix: "Name each missing file after the project.",
      });
    }
    files.push(
      ...givenFiles.filter((file) => files.every(({ checksum }) => checksum !== file.checksum)),
    );

    project.seed = flags.seed ?? project.seed;
    if (flags.harvests) {
      const combined = [
        project.settings.mixture?.harvests ?? [],
        flags.harvests,
      ].flat() as Harvest[];
      const harvests = [...new Map(combined.map((harvest) => [harvest.stratum, harvest])).values()];
      project.settings.mixture = { ...project.settings.mixture, harvests };
    }

    const reports: Report[] = [];
    for (const request of createRequests(project)) {
      const report = await session.runJob(request);
      if (flags.out !== undefined)
        await saveOutput(createReportOutput(report), join(flags.out, report.analysis));
      reports.push(report);
    }
    if (flags.save !== undefined) await saveProject(flags.save, session, project, reports);
    const outputs = reports.map(createReportOutput);
    const [main, ...beside] = outputs;
    const json = { ...main.json, beside: beside.map(({ json }) => json) };
    await printOutput(
      {
        json,
        createText: () => outputs.flatMap(({ createText }) => createText()),
        warnings: main.warnings,
      },
      flags,
    );
  });
}
