import type { Figure } from "../../charts/figure.ts";
import type { PopulationStyle } from "../../charts/population-style.ts";
import type { TaskRunner } from "../context.ts";
import { saveFile } from "./save-file.ts";

const MARGIN = 12;
/** 384 pixels per inch at the drawn size, which is enough for print. */
const PNG_SCALE = 4;

/** Renders `figure` as an SVG document, dark on white in either colour scheme. */
export function renderStandaloneSvg(figure: Figure, populationStyle: PopulationStyle) {
  const svg = figure.drawChart({
    style: populationStyle,
    width: figure.isHalfWidth ? 480 : 860,
    selected: new Set(),
  });
  const [width, height] = [svg.width, svg.height].map(({ baseVal }) => baseVal.value + 2 * MARGIN);
  const attributes = {
    width,
    height,
    viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}`,
    role: "img",
    "aria-label": figure.title,
  };
  for (const [name, value] of Object.entries(attributes)) svg.setAttribute(name, `${value}`);
  Object.assign(svg.style, { color: "#16232b", background: "white" });
  return { text: new XMLSerializer().serializeToString(svg), width, height };
}

export const saveSvg = (figure: Figure, populationStyle: PopulationStyle) =>
  saveFile(`${figure.name}.svg`, new Blob([renderStandaloneSvg(figure, populationStyle).text]));

export const savePng = (runTask: TaskRunner, figure: Figure, populationStyle: PopulationStyle) =>
  runTask("Drawing", async () => {
    const { text, width, height } = renderStandaloneSvg(figure, populationStyle);
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(text)}`;
    await image.decode();
    const canvas = new OffscreenCanvas(PNG_SCALE * width, PNG_SCALE * height);
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    saveFile(`${figure.name}.png`, await canvas.convertToBlob());
  });
