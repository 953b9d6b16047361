const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/** Rectangles merged into one path per colour: one element per rectangle is too slow to render. */
export class RectangleBatch {
  private readonly subpathsByColour = new Map<string, string[]>();

  addRectangle(colour: string, x: number, y: number, width: number, height: number): void {
    const subpaths = this.subpathsByColour.get(colour) ?? [];
    if (subpaths.length === 0) this.subpathsByColour.set(colour, subpaths);
    const roundedWidth = roundCoordinate(width);
    subpaths.push(
      `M${roundCoordinate(x)} ${roundCoordinate(y)}h${roundedWidth}v${roundCoordinate(height)}h${-roundedWidth}z`,
    );
  }

  createElement(opacity = 1): SVGGElement {
    const group = document.createElementNS(SVG_NAMESPACE, "g");
    group.setAttribute("shape-rendering", "crispEdges");
    group.setAttribute("fill-opacity", `${opacity}`);
    for (const [colour, subpaths] of this.subpathsByColour) {
      const path = group.appendChild(document.createElementNS(SVG_NAMESPACE, "path"));
      path.setAttribute("d", subpaths.join(""));
      path.setAttribute("fill", colour);
    }
    return group;
  }
}

const roundCoordinate = (pixels: number) => Math.round(pixels * 100) / 100;

/** An SVG image of `pixels`, scaled to `box` with nearest-neighbour interpolation. */
export function createRasterImage(
  pixels: ImageData,
  box: Record<"x" | "y" | "width" | "height", number>,
) {
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: pixels.width, height: pixels.height });
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  const group = document.createElementNS(SVG_NAMESPACE, "g");
  const image = group.appendChild(document.createElementNS(SVG_NAMESPACE, "image"));
  const attributes = { ...box, href: canvas.toDataURL(), preserveAspectRatio: "none" };
  for (const [name, value] of Object.entries(attributes)) image.setAttribute(name, `${value}`);
  image.style.imageRendering = "pixelated";
  return group;
}

/** Adds a tooltip to `group`. `getText` receives the pointer's position in chart pixels. */
export function addTooltip(group: SVGGElement, getText: (x: number, y: number) => string) {
  const title = group.appendChild(document.createElementNS(SVG_NAMESPACE, "title"));
  group.addEventListener("pointermove", ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      group.getScreenCTM()?.inverse(),
    );
    title.textContent = getText(x, y);
  });
  return group;
}
