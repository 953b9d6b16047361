import type { PopulationStyle } from "../../charts/population-style.ts";
import { createClusterNames } from "../../model/population-names.ts";

const COLUMN_COUNT = 4;
const CELL_SIZE = 22;
const PADDING = 8;
const GAP = 12;
const LABEL_HEIGHT = 26;
const BOX_WIDTH = COLUMN_COUNT * CELL_SIZE + 2 * PADDING;
/** A circle, a triangle and a square, in the order of the PCA figure's symbols. */
const SYMBOL_PATHS = [
  "M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0",
  "M0-8L8 6H-8Z",
  "M-6.5-6.5h13v13h-13Z",
];

type Assignment = (number | null)[];
/** `slot` is the index of a grid cell within the box of `cluster`. */
type Position = { cluster: number; slot: number };

/** Returns positions by iteration, then by fish. A fish keeps its slot until it changes cluster. */
export function computePositions(assignments: Assignment[]): Position[][] {
  let previousPositions: Position[] = [];
  return assignments.map((assignment) => {
    const clusters = assignment.map((cluster) => cluster ?? 0);
    const unchangedPositions = clusters.map((cluster, fish) =>
      previousPositions[fish]?.cluster === cluster ? previousPositions[fish] : undefined,
    );
    const occupiedSlots = new Set(
      unchangedPositions.map((position) => position && `${position.cluster} ${position.slot}`),
    );
    previousPositions = clusters.map((cluster, fish) => {
      if (unchangedPositions[fish]) return unchangedPositions[fish];
      let slot = 0;
      while (occupiedSlots.has(`${cluster} ${slot}`)) slot++;
      occupiedSlots.add(`${cluster} ${slot}`);
      return { cluster, slot };
    });
    return previousPositions;
  });
}

interface Props {
  k: number;
  positions: Position[][];
  iteration: number;
  /** The categories that the symbols encode. `getName` returns one of them. */
  names: string[];
  getName(fish: number): string;
  populationStyle: PopulationStyle;
}

/** One box per cluster. A CSS transition animates the moves between boxes. */
export function ClusterBoxes({ k, positions, iteration, names, getName, populationStyle }: Props) {
  const rowCount =
    1 + Math.floor(Math.max(...positions.flat().map(({ slot }) => slot)) / COLUMN_COUNT);
  const height = rowCount * CELL_SIZE + 2 * PADDING;
  const labels = createClusterNames(k).map(
    (name, index) =>
      `${name}: ${positions[iteration].filter(({ cluster }) => cluster === index).length}`,
  );
  return (
    <svg
      class="cluster-boxes"
      viewBox={`-1 0 ${k * (BOX_WIDTH + GAP) - GAP + 2} ${LABEL_HEIGHT + height + 1}`}
      role="img"
      aria-label={`Fish in each cluster. ${labels.join(". ")}.`}
    >
      {labels.map((label, cluster) => (
        <g key={cluster} transform={`translate(${cluster * (BOX_WIDTH + GAP)})`}>
          <text x={BOX_WIDTH / 2} y={LABEL_HEIGHT - 9}>
            {label}
          </text>
          <rect y={LABEL_HEIGHT} width={BOX_WIDTH} height={height} rx={8} />
        </g>
      ))}
      {positions[iteration].map(({ cluster, slot }, fish) => {
        const x = cluster * (BOX_WIDTH + GAP) + PADDING + CELL_SIZE * ((slot % COLUMN_COUNT) + 0.5);
        const y =
          LABEL_HEIGHT + height - PADDING - CELL_SIZE * (Math.floor(slot / COLUMN_COUNT) + 0.5);
        const hasMoved = iteration > 0 && positions[iteration - 1][fish].cluster !== cluster;
        return (
          <path
            key={fish}
            class={hasMoved ? "moved" : ""}
            d={SYMBOL_PATHS[names.indexOf(getName(fish)) % SYMBOL_PATHS.length]}
            style={{
              fill: populationStyle.getColour(getName(fish)),
              transform: `translate(${x}px, ${y}px)`,
            }}
          />
        );
      })}
    </svg>
  );
}
