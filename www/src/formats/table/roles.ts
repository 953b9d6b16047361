import { InputError } from "../../model/errors.ts";
import { type ColumnRole, type ReadOptions, UNIQUE_ROLES } from "../../model/read-options.ts";
import { formatTruncatedList, quoteText } from "../../model/text-format.ts";
import { createNameLookup } from "../dataset/names.ts";
import { isMarker } from "../input/options.ts";
import { pairHeadings } from "./headings.ts";

/** The roles in `options.columns`, by column index. */
export function parseUserRoles(
  headings: string[],
  options: ReadOptions,
): (ColumnRole | undefined)[] {
  const roles = new Array<ColumnRole | undefined>(headings.length).fill(undefined);
  const assignments = Object.entries(options.columns ?? {}).map(([key, role]) => ({
    role,
    columns: resolveColumnKey(key, headings),
  }));
  // A single column overrides a range that contains it, regardless of key order.
  for (const { role, columns } of assignments.sort((a, b) => b.columns.length - a.columns.length)) {
    for (const c of columns) roles[c] = role;
  }
  for (const role of UNIQUE_ROLES) {
    if (roles.indexOf(role) === roles.lastIndexOf(role)) continue;
    throw new InputError({
      found: `More than one column was given the role ${role}.`,
      fix: "Give it to one, and make the others labels.",
    });
  }
  return roles;
}

/** Parses `key` as a number or range first, so that positions work even if headings are numeric. */
function resolveColumnKey(key: string, headings: string[]): number[] {
  const range = /^(\d+)(-(\d*))?$/.exec(key);
  if (range) {
    const first = Number(range[1]);
    const last = range[2] ? Number(range[3] || headings.length) : first;
    if (first >= 1 && first <= last && last <= headings.length) {
      return [...headings.keys()].slice(first - 1, last);
    }
  }
  const headingIndex = headings.includes(key)
    ? headings.indexOf(key)
    : createNameLookup(headings)(key);
  const getPair = (c: number) =>
    c + 1 < headings.length ? pairHeadings(headings[c], headings[c + 1]) : undefined;
  const column = headingIndex ?? headings.findIndex((_, c) => getPair(c)?.locus === key);
  if (column >= 0) return getPair(column)?.locus === key ? [column, column + 1] : [column];
  throw new InputError({
    found: `There is no column ${quoteText(key)}.`,
    fix: `Use a number from 1 to ${headings.length}, or a heading: ${formatTruncatedList(headings.filter(Boolean))}.`,
  });
}

/** `inferredRoles`, overridden by `userRoles`. */
export function mergeRoles(
  inferredRoles: ColumnRole[],
  userRoles: (ColumnRole | undefined)[],
): ColumnRole[] {
  const userSingleRoles = new Set<ColumnRole>(
    UNIQUE_ROLES.filter((role) => userRoles.includes(role)),
  );
  return inferredRoles.map(
    (role, c) => userRoles[c] ?? (userSingleRoles.has(role) && !isMarker(role) ? "label" : role),
  );
}
