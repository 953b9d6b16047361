// Finds import cycles between directories, at any depth. Biome checks the direction of the layers
// and cycles between files, but has no rule for these.
import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const RELATIVE_IMPORT = /(?:from |import |import\()"(\.[^"?]+)/g;

/** For each directory, the directories that it imports, each with one import as evidence. */
function buildImportGraph(sourceDirectory: string) {
  const graph = new Map<string, Map<string, string>>();
  for (const file of globSync("**/*.{ts,tsx}", { cwd: sourceDirectory })) {
    const directory = dirname(file);
    const edges = graph.get(directory) ?? new Map<string, string>();
    graph.set(directory, edges);
    const source = readFileSync(join(sourceDirectory, file), "utf8");
    for (const [, specifier] of source.matchAll(RELATIVE_IMPORT)) {
      const target = join(directory, specifier);
      if (dirname(target) !== directory) edges.set(dirname(target), `${file} imports ${target}`);
    }
  }
  return graph;
}

/** One cycle for each back edge of a depth-first search, as the imports that form it. */
export function findImportCycles(sourceDirectory: string): string[][] {
  const graph = buildImportGraph(sourceDirectory);
  const cycles: string[][] = [];
  const visited = new Set<string>();
  function visitDirectory(directory: string, path: { directory: string; evidence: string }[]) {
    const cycleStart = path.findIndex((step) => step.directory === directory);
    if (cycleStart >= 0) cycles.push(path.slice(cycleStart).map(({ evidence }) => evidence));
    if (visited.has(directory)) return;
    visited.add(directory);
    for (const [target, evidence] of graph.get(directory) ?? [])
      visitDirectory(target, [...path, { directory, evidence }]);
  }
  for (const directory of graph.keys()) visitDirectory(directory, []);
  return cycles;
}
