import * as Plot from "@observablehq/plot";
import { createChart } from "./chart.ts";
import type { DrawContext } from "./figure.ts";
import { createXAxisLabel, estimateLabelWidth, truncateLabel } from "./labels.ts";

export interface TreeNode {
  parent: number | null;
  x: number;
  row: number;
  /** Defined only for a leaf. */
  name?: string;
}

/** `reverse` puts the highest x, and so the root of a linkage tree, on the left. */
export function drawTreeChart(
  nodes: TreeNode[],
  axisLabel: string,
  { width, style }: DrawContext,
  reverse = false,
) {
  const leaves = nodes.flatMap(({ name, ...node }) =>
    name === undefined ? [] : { name, ...node },
  );
  const branches = nodes.flatMap((node) =>
    node.parent === null ? [] : { ...node, parentNode: nodes[node.parent] },
  );
  return createChart({
    width,
    height: (leaves.length > 30 ? 12 : 20) * leaves.length + 60,
    marginTop: 12,
    marginLeft: 12,
    marginBottom: 50,
    marginRight: estimateLabelWidth(leaves.map(({ name }) => style.getLabel(name))) + 8,
    x: { ...createXAxisLabel(axisLabel), reverse, ticks: 5 },
    y: { axis: null, reverse: true, insetBottom: 10 },
    marks: [
      Plot.link(branches, {
        x1: ({ parentNode }) => parentNode.x,
        y1: ({ parentNode }) => parentNode.row,
        x2: "x",
        y2: "row",
        curve: "step-before",
      }),
      Plot.dot(leaves, { x: "x", y: "row", fill: ({ name }) => style.getColour(name), r: 4 }),
      Plot.text(leaves, {
        x: "x",
        y: "row",
        text: ({ name }) => truncateLabel(style.getLabel(name)),
        textAnchor: "start",
        dx: 8,
        fontSize: leaves.length > 30 ? 10 : 12,
      }),
    ],
  });
}
