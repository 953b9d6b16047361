import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Box, Chart, DrawContext, Figure } from "../../charts/figure.ts";
import type { PopulationStyle } from "../../charts/population-style.ts";
import type { ResultTable } from "../../model/result-table.ts";
import { useUiServices } from "../context.ts";
import { savePng, saveSvg } from "../export/save-figure.ts";
import { TableDownloads } from "./TableDownloads.tsx";

const EMPTY_SELECTION = new Set<number>();
/** A shorter drag is a click. */
const MIN_DRAG_PIXELS = 4;

export function FigureCard({
  figure,
  populationStyle,
  table,
}: {
  figure: Figure;
  populationStyle: PopulationStyle;
  table?: ResultTable;
}) {
  const { runTask, selectedIndividuals } = useUiServices();
  const container = useRef<HTMLDivElement>(null);
  const width = useSignal(0);
  const canvas: DrawContext = {
    width: width.value,
    style: populationStyle,
    selected: figure.pickIndividuals ? selectedIndividuals.value : EMPTY_SELECTION,
  };
  useEffect(() => {
    const observer = new ResizeObserver(
      ([{ contentRect }]) => (width.value = Math.floor(contentRect.width)),
    );
    if (container.current) observer.observe(container.current);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    // One event-loop task per figure, so that drawing many figures does not block input.
    const timer = setTimeout(() => {
      if (canvas.width === 0) return;
      const chart = figure.drawChart(canvas);
      chart.setAttribute("aria-hidden", "true");
      container.current?.replaceChildren(chart);
    });
    return () => clearTimeout(timer);
  }, [figure, populationStyle, canvas.width, canvas.selected]);

  const { box, handlers } = useDragBox((box) => {
    const chart = container.current?.firstElementChild as Chart;
    selectedIndividuals.value = new Set(figure.pickIndividuals?.(chart, box, canvas));
  });
  return (
    <figure class={figure.isHalfWidth ? "panel" : "panel wide"}>
      <div class="toolbar">
        <h2>{figure.title}</h2>
        <span class="downloads">
          <button
            type="button"
            class="link"
            aria-label={`Save ${figure.title} as SVG`}
            onClick={() => saveSvg(figure, populationStyle)}
          >
            SVG
          </button>
          <button
            type="button"
            class="link"
            aria-label={`Save ${figure.title} as PNG`}
            onClick={() => savePng(runTask, figure, populationStyle)}
          >
            PNG
          </button>
          {table && <TableDownloads table={table} />}
        </span>
      </div>
      <div
        class={figure.pickIndividuals ? "chart selectable" : "chart"}
        {...(figure.pickIndividuals && handlers)}
      >
        <div
          ref={container}
          role="img"
          aria-label={`${figure.title}. The table “${table?.title}” has its numbers.`}
        />
        {box && (
          <div
            class="selection-box"
            style={{
              left: `${box.x[0]}px`,
              top: `${box.y[0]}px`,
              width: `${box.x[1] - box.x[0]}px`,
              height: `${box.y[1] - box.y[0]}px`,
            }}
          />
        )}
      </div>
      <figcaption>
        {figure.caption}
        {figure.pickIndividuals && " Drag to select individuals."}
      </figcaption>
    </figure>
  );
}

function useDragBox(onDragEnd: (box: Box) => void) {
  const start = useRef<[number, number] | undefined>(undefined);
  const box = useSignal<Box | undefined>(undefined);
  const getPointerPosition = ({
    clientX,
    clientY,
    currentTarget,
  }: PointerEvent): [number, number] => {
    const chart = currentTarget as HTMLElement;
    const { left, top, width } = chart.getBoundingClientRect();
    const zoom = width / chart.offsetWidth;
    return [(clientX - left) / zoom, (clientY - top) / zoom];
  };
  const endDrag = () => {
    if (box.value) onDragEnd(box.value);
    [start.current, box.value] = [undefined, undefined];
  };
  const handlers = {
    onPointerDownCapture(event: PointerEvent) {
      if (event.pointerType !== "touch") start.current = getPointerPosition(event);
    },
    onPointerMove(event: PointerEvent) {
      if (!start.current) return;
      const [[x0, y0], [x1, y1]] = [start.current, getPointerPosition(event)];
      if (Math.hypot(x1 - x0, y1 - y0) < MIN_DRAG_PIXELS) return;
      box.value = {
        x: [Math.min(x0, x1), Math.max(x0, x1)],
        y: [Math.min(y0, y1), Math.max(y0, y1)],
      };
    },
    onPointerUp: endDrag,
    onPointerLeave: endDrag,
  };
  return { box: box.value, handlers };
}
