import { deduplicateNames } from "../dataset/names.ts";

/**
 * Genepop blocks are unnamed. The convention is to use the last id, but the common prefix of a
 * block's ids is more informative.
 */
export function inferBlockNames(
  individuals: { block: number; blockName?: string; id: string }[],
): string[] {
  const blocks: string[][] = [];
  const explicitNames: (string | undefined)[] = [];
  for (const { block, blockName, id } of individuals) {
    explicitNames[block] = blockName;
    blocks[block] ??= [];
    blocks[block].push(id);
  }
  const prefixes = blocks.map((ids, b) => explicitNames[b] ?? findCommonPrefix(ids));
  const prefixCounts = new Map<string, number>();
  for (const prefix of prefixes) prefixCounts.set(prefix, (prefixCounts.get(prefix) ?? 0) + 1);
  return deduplicateNames(
    prefixes.map((prefix, b) =>
      prefix && prefixCounts.get(prefix) === 1 ? prefix : blocks[b].at(-1) || `Pop${b + 1}`,
    ),
  );
}

function findCommonPrefix(ids: string[]): string {
  let prefix = ids[0];
  for (const id of ids) while (!id.startsWith(prefix)) prefix = prefix.slice(0, -1);
  if (ids.every((id) => id === prefix)) return prefix;
  // Borgou_AFB95 is truncated at its last separator, and alder1 before its digits.
  return (/^(.*[^\s_:.-])[\s_:.-]/.exec(prefix)?.[1] ?? prefix.replace(/\d+$/, "")).trim();
}
