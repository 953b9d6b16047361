import { availableParallelism } from "node:os";
import { type Command, InvalidArgumentError, Option } from "commander";
import { READ_OPTIONS } from "../../formats/input/options.ts";
import { type Field, PARSERS, SEED_FIELD } from "../../model/fields.ts";
import type { ReadOptions } from "../../model/read-options.ts";

const MAX_THREADS = 64;

export type Flags = Record<string, unknown> & {
  seed?: number;
  threads: number;
  json?: boolean;
  out?: string;
  save?: string;
};

export const toKebabCase = (key: string) =>
  key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

const toCamelCase = (text: string) =>
  text.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());

/** Adds a flag for each setting. A flag that is not given leaves the engine's default. */
export function addFieldFlags(command: Command, fields: Field[]): void {
  for (const field of fields) {
    const { type, help, choices } = field;
    const flag = toKebabCase(field.key);
    if (type === "switch") {
      command.option(`--${flag}`, `${field.label}. ${help}`);
      command.addOption(new Option(`--no-${flag}`).hideHelp());
    } else if (type === "choice") {
      command.addOption(
        new Option(`--${flag} <choice>`, help).choices(Object.keys(choices ?? {}).map(toKebabCase)),
      );
    } else {
      command.option(`--${flag} <${type.endsWith("s") ? "list" : "n"}>`, help, (text: string) => {
        const value = PARSERS[type].parse(text.trim());
        if (value === undefined)
          throw new InvalidArgumentError(`Give ${PARSERS[type].expectedSyntax}.`);
        return value;
      });
    }
  }
}

export function getSettings(flags: Flags, fields: Field[]): Record<string, unknown> {
  const givenFields = fields.filter(({ key }) => flags[key] !== undefined);
  return Object.fromEntries(
    givenFields.map(({ key, type }) => [
      key,
      type === "choice" ? toCamelCase(`${flags[key]}`) : flags[key],
    ]),
  );
}

export function addCommonFlags(command: Command): void {
  command.optionsGroup("General options:");
  command.option("--json", "Print the whole result as JSON.");
  command.option("--out <dir>", "Write the result's tables to this directory.");
  addFieldFlags(command, [SEED_FIELD]);
  const parseThreads = (text: string) => {
    const threads = Number(text);
    if (Number.isInteger(threads) && threads >= 1 && threads <= MAX_THREADS) return threads;
    throw new InvalidArgumentError(`Give a whole number from 1 to ${MAX_THREADS}.`);
  };
  const coreCount = Math.min(availableParallelism(), MAX_THREADS);
  command.option(
    "--threads <n>",
    "Threads to use. The result does not depend on it.",
    parseThreads,
    coreCount,
  );
}

/** Flags that override format detection. With `prefix` they apply to another file. */
export function addReadFlags(command: Command, prefix = ""): void {
  command.optionsGroup("Reading options:");
  for (const { key, help, type, values } of READ_OPTIONS) {
    const option = new Option(`--${prefix}${toKebabCase(key)} <${type}>`, help).hideHelp(
      prefix !== "",
    );
    if (type === "roles") option.argParser(parseRoles);
    else if (type === "count") option.argParser(Number);
    else if (values) option.choices(values.map(String));
    command.addOption(option);
  }
}

function parseRoles(text: string, previous: Record<string, string> = {}) {
  const pairs = text.split(",").map((pair) => pair.match(/^(.+)=([^=]+)$/)?.slice(1));
  if (pairs.includes(undefined)) throw new InvalidArgumentError("Write each as COLUMN=ROLE.");
  return { ...previous, ...Object.fromEntries(pairs as string[][]) };
}

/** Not validated here: the reader does that, since saved projects supply options too. */
export function getReadOptions(flags: Flags, prefix = ""): ReadOptions {
  const entries = READ_OPTIONS.map(({ key }) => [key, flags[toCamelCase(prefix + key)]]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
