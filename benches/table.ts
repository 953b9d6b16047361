// Markdown table output. Each row is printed as soon as it is measured.

export const printRow = (cells: string[]) => console.log(`| ${cells.join(" | ")} |`);

export function printHeadings(headings: string[]) {
  console.log();
  printRow(headings);
  printRow(headings.map(() => "---"));
}

export const formatSeconds = (seconds: number) =>
  `${Number(seconds.toPrecision(seconds < 1 ? 2 : 3))}`;

export const formatRatio = (ratio: number) => `${ratio.toFixed(ratio < 10 ? 1 : 0)}×`;
