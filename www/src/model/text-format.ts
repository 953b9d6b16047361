const MAX_LISTED_NAME_COUNT = 8;
const MAX_QUOTE_LENGTH = 40;

export const formatUngroupedCount = (count: number, singular: string, plural = `${singular}s`) =>
  `${count} ${count === 1 ? singular : plural}`;

export const formatLocusCount = (count: number) => formatUngroupedCount(count, "locus", "loci");

export function formatTruncatedList(names: string[]): string {
  const omittedCount = names.length - MAX_LISTED_NAME_COUNT;
  return (
    names.slice(0, MAX_LISTED_NAME_COUNT).join(", ") +
    (omittedCount > 0 ? ` and ${omittedCount} more` : "")
  );
}

export const quoteText = (text: string) =>
  `"${text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH)}…` : text}"`;
