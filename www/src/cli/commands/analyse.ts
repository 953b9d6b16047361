import type { Command } from "commander";
import { QUESTIONS } from "../../analyses/questions.ts";
import { ANALYSES } from "../../analyses/registry.ts";
import { generateSeed } from "../../engine/wasm.ts";
import type { Job } from "../../model/engine-types.ts";
import type { Analysis } from "../../model/request.ts";
import type { Question } from "../../project/project.ts";
import { addCommonFlags, addFieldFlags, type Flags, getSettings } from "../flags/common.ts";
import { formatDefaultsHelp } from "../flags/defaults-help.ts";
import { addInputFlags, createInputs } from "../flags/inputs.ts";
import { createReportOutput, printOutput } from "../io/output.ts";
import { SAVE_FLAG, saveProject } from "../io/save-project.ts";
import { startSession } from "../runtime/start-session.ts";

export function addAnalysisCommand(program: Command, analysis: Analysis): void {
  const { purpose, fields, accepts } = ANALYSES[analysis];
  const command = program.command(`${analysis} <file...>`).description(purpose);
  addFieldFlags(command.optionsGroup("Settings:"), fields);
  addInputFlags(command, accepts);
  addCommonFlags(command);
  // A project holds a question, so only a question's main analysis can be saved as one.
  const question = (Object.keys(QUESTIONS) as Question[]).find(
    (name) => QUESTIONS[name].analyses[0] === analysis,
  );
  if (question) command.option(...SAVE_FLAG);
  command.addHelpText("after", () => formatDefaultsHelp(analysis, fields));
  command.action(async (paths: string[], flags: Flags) => {
    const session = await startSession(flags.threads);
    const inputs = createInputs(session, paths, flags);
    const job = { analysis, settings: getSettings(flags, fields) } as Job;
    const seed = flags.seed ?? generateSeed();
    const report = await session.runJob({ inputs, job, seed });
    if (question && flags.save !== undefined) {
      const { createProject } = await import("../../project/project.ts");
      const project = {
        ...createProject(inputs, seed),
        question,
        skipped: QUESTIONS[question].analyses.slice(1),
        settings: { [analysis]: job.settings },
      };
      await saveProject(flags.save, session, project, [report]);
    }
    await printOutput(createReportOutput(report), flags);
  });
}
