import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory, repositoryRoot } from "../support/cli.ts";

const pages = [
  "README.md",
  ...readdirSync(join(repositoryRoot, "docs")).map((name) => `docs/${name}`),
]
  .filter((name) => name.endsWith(".md"))
  .map((name) => ({ name, text: readFileSync(join(repositoryRoot, name), "utf8") }))
  .map((page) => ({ ...page, commands: page.text.match(/(?<=^homewater ).+/gm) }));

test.each(pages.filter(({ commands }) => commands))(
  "the example commands in $name exit with status 0",
  ({ commands }) => {
    const cwd = createTempDirectory();
    for (const command of commands) {
      const { status, stderr } = spawnSync(
        process.execPath,
        [join(repositoryRoot, "dist/cli.js"), ...command.split(" ")],
        { cwd },
      );
      expect(status, `${command}\n${stderr}`).toBe(0);
    }
  },
);

test("every relative link resolves to an existing file", () => {
  const targets = pages.flatMap(({ name, text }) =>
    (text.match(/(?<=\]\()(?!https?:)[^)#]+/g) ?? []).map((link) => join(dirname(name), link)),
  );
  expect(targets.length).toBeGreaterThan(0);
  expect(targets.filter((target) => !existsSync(join(repositoryRoot, target)))).toEqual([]);
});
