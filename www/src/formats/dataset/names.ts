/** `name` in lower case, without spaces or punctuation. */
export const normalizeName = (name: string) =>
  name.toLowerCase().replace(/[^a-z0-9\u0080-\uffff]/g, "");

/** Appends a number to each repeated name: a, a_2, a_3. */
export function deduplicateNames(names: string[]): string[] {
  const usedNames = new Set(names);
  const lastSuffixes = new Map<string, number>();
  return names.map((name) => {
    let suffix = lastSuffixes.get(name);
    let uniqueName = name;
    if (suffix !== undefined) {
      while (usedNames.has(uniqueName)) uniqueName = `${name}_${++suffix}`;
      usedNames.add(uniqueName);
    }
    lastSuffixes.set(name, suffix ?? 1);
    return uniqueName;
  });
}

export function findDuplicateNames(names: string[]): string[] {
  if (new Set(names).size === names.length) return [];
  const visitedNames = new Set<string>();
  return [...new Set(names.filter((name) => visitedNames.size === visitedNames.add(name).size))];
}

/**
 * Returns a lookup of a name's index in `names`: by exact match, or else by a unique match after
 * `normalize`.
 */
export function createNameLookup(names: string[], normalize = normalizeName) {
  const exactIndexes = new Map(names.map((name, i) => [name, i]));
  let normalizedIndexes: Map<string, number | undefined> | undefined;
  return (name: string): number | undefined => {
    if (exactIndexes.has(name)) return exactIndexes.get(name);
    if (!normalizedIndexes) {
      normalizedIndexes = new Map();
      for (const [candidate, i] of exactIndexes) {
        const key = normalize(candidate);
        normalizedIndexes.set(key, normalizedIndexes.has(key) ? undefined : i);
      }
    }
    return normalizedIndexes.get(normalize(name));
  };
}
