import { Command, CommanderError } from "commander";
import { version } from "../../../package.json";
import { ANALYSIS_NAMES } from "../analyses/registry.ts";
import { toError, UserError } from "../model/errors.ts";
import { addAnalysisCommand } from "./commands/analyse.ts";
import { addConvertCommand } from "./commands/convert.ts";
import { addInspectCommand } from "./commands/inspect.ts";
import { addRunCommand } from "./commands/run.ts";
import { addServeCommand } from "./commands/serve.ts";
import { addSimulateCommand } from "./commands/simulate.ts";
import { toKebabCase } from "./flags/common.ts";
import { EXIT_STATUS } from "./runtime/exit-status.ts";

type AddCommand = (program: Command) => void;

const COMMANDS = new Map<string, AddCommand>([
  ["serve", addServeCommand],
  ["inspect", addInspectCommand],
  ...ANALYSIS_NAMES.map((name): [string, AddCommand] => [
    name,
    (program) => addAnalysisCommand(program, name),
  ]),
  ["convert", addConvertCommand],
  ["simulate", addSimulateCommand],
  ["run", addRunCommand],
]);

const program = new Command("homewater")
  .description("Population clustering and genetic stock identification.")
  .version(version)
  .exitOverride();
// Declaring every command's flags would take a noticeable part of a short job.
const requestedCommand = COMMANDS.get(process.argv[2]);
for (const addCommand of requestedCommand ? [requestedCommand] : COMMANDS.values())
  addCommand(program);

// A consumer such as `head` may close the pipe before the output ends.
process.stdout.on("error", () => process.exit());

program.parseAsync().catch((thrown: unknown) => {
  const error = toError(thrown);
  if (error instanceof UserError) console.error(formatUserError(error));
  else if (!(error instanceof CommanderError)) throw error;
  const isSuccess = error instanceof CommanderError && error.exitCode === 0;
  process.exitCode = isSuccess ? 0 : EXIT_STATUS.refused;
});

function formatUserError({ message, problem: { question } }: UserError): string {
  if (!question) return message;
  const prefix = `--${toKebabCase(question.option)} ${question.column ? `${question.column}=` : ""}`;
  const answers = question.values.map((value) => prefix + value).join(", ");
  return `${message}\nAnswer with one of: ${answers}. For a baseline, start the flag with --baseline-.`;
}
