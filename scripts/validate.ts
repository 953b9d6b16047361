import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { captureOutput, exitWithError, PROJECT_ROOT, runCommand } from "./shell.ts";

const PROGRAM_NAMES = ["papers", "clusters", "mixture"];
const PAGE_PATH = "docs/validation.md";

const INTRODUCTION = `# Validation

\`npm run validate\` writes this page from the programs in \`validation/\`. They are seeded;
\`npm run validate -- SEED\` repeats them on other draws.`;

/** Runs each validation program with `args`, and writes their output as one page. */
export function writeValidationPage(args: string[]): void {
  runCommand("cargo", ["build", "--locked", "--profile", "validation", "--examples"]);
  const sections = PROGRAM_NAMES.map((name) => {
    console.log(`Validating: ${name}`);
    const program = `target/validation/examples/validate-${name}`;
    return captureOutput(program, args) ?? exitWithError(`${program} failed.`);
  });
  writeFileSync(join(PROJECT_ROOT, PAGE_PATH), `${[INTRODUCTION, ...sections].join("\n\n")}\n`);
  runCommand("biome", ["format", "--write", PAGE_PATH]);
}
