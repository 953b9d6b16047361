import { spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { constants, setPriority } from "node:os";
import { delimiter, join, resolve } from "node:path";

export const PROJECT_ROOT = join(import.meta.dirname, "..");

const createSpawnOptions = (env: NodeJS.ProcessEnv = {}) => ({
  cwd: PROJECT_ROOT,
  env: { ...process.env, ...env },
  // On Windows npm and its tools are batch files, which only a shell can start.
  shell: process.platform === "win32",
});

/** Runs `command` in the project root, and exits the process if it fails. */
export function runCommand(command: string, args: string[], env?: NodeJS.ProcessEnv): void {
  const { status, error } = spawnSync(command, args, {
    ...createSpawnOptions(env),
    stdio: "inherit",
  });
  if (status !== 0) exitWithError(`${command} ${args.join(" ")} failed. ${error?.message ?? ""}`);
}

/** Starts `command` at low priority without waiting for it, and discards its output and status. */
export function startInBackground(command: string, args: string[]): void {
  const { pid } = spawn(command, args, { ...createSpawnOptions(), stdio: "ignore" });
  if (pid) setPriority(pid, constants.priority.PRIORITY_LOW);
}

/** The standard output of `command`, or undefined if it fails or is not installed. */
export function captureOutput(command: string, args: string[]): string | undefined {
  const { status, stdout } = spawnSync(command, args, {
    ...createSpawnOptions(),
    encoding: "utf8",
  });
  return status === 0 ? stdout.trim() : undefined;
}

/** The absolute path of the first of `names` that is on the PATH. */
export function findProgram(names: string[]): string | undefined {
  const directories = (process.env.PATH ?? "").split(delimiter);
  const paths = names.flatMap((name) => directories.map((directory) => resolve(directory, name)));
  return paths.find((path) => existsSync(path));
}

export function prependToPath(directory: string): void {
  process.env.PATH = `${directory}${delimiter}${process.env.PATH}`;
}

export function exitWithError(message: string): never {
  console.error(message);
  process.exit(1);
}
