/** A figure as a file that stands alone: its drawings and its words, where the page has them, in light colours. */
import { FAINT_INK, INK, inLightColours, PAPER } from "./colours";

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 16;
const PNG_SCALE = 3;
// Enough to print at a page's width, and within what every browser's canvas can hold.
const LONGEST_PNG_SIDE = 4096;

export function toSvg(figure: HTMLElement): SVGElement {
  const frame = figure.getBoundingClientRect();
  const [left, top] = [frame.left - MARGIN, frame.top - MARGIN];
  const drawings = [...figure.querySelectorAll("svg:not(.chart-zoom *)")].map((drawing) => {
    const box = drawing.getBoundingClientRect();
    const scale = (drawing as SVGSVGElement).getCTM()?.a ?? 1;
    const group = element("g", { transform: `translate(${box.left - left} ${box.top - top}) scale(${scale})` });
    group.append(...[...drawing.children].map((child) => child.cloneNode(true)));
    for (const unseen of group.querySelectorAll("title, desc, .chart-point")) unseen.remove();
    return { group, right: box.right };
  });
  // A wide drawing scrolls on the page, and is whole in the file.
  const width = Math.ceil(Math.max(frame.right, ...drawings.map(({ right }) => right)) - left + MARGIN);
  const height = Math.ceil(frame.height + 2 * MARGIN);
  const font = "Helvetica, Arial, sans-serif";
  const svg = element("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": font });
  svg.append(element("rect", { width, height, fill: PAPER }), ...drawings.map(({ group }) => group));

  for (const words of figure.querySelectorAll<HTMLElement>("[data-words]")) {
    const style = getComputedStyle(words);
    for (const { text, box } of linesOf(words)) {
      const line = element("text", {
        x: box.left - left,
        y: box.top + box.height * 0.8 - top,
        fill: words.dataset.words === "faint" ? FAINT_INK : INK,
        "font-size": parseFloat(style.fontSize),
        "font-weight": style.fontWeight,
      });
      line.textContent = text;
      svg.append(line);
    }
  }
  return svg;
}

export function svgFile(svg: SVGElement): Blob {
  // XML forbids most control characters, and a name may hold them.
  const markup = new XMLSerializer().serializeToString(svg).replace(/\p{Cc}/gu, " ");
  return new Blob([inLightColours(markup)], { type: "image/svg+xml" });
}

export async function pngFile(svg: SVGElement): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(svgFile(svg));
  await image.decode();
  const scale = Math.min(PNG_SCALE, LONGEST_PNG_SIDE / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}

export function save(file: Blob, name: string, extension: string) {
  const link = document.createElement("a");
  const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["chart"];
  link.download = `${words.join("-").slice(0, 100)}.${extension}`;
  link.href = URL.createObjectURL(file);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function element(name: string, attributes: Record<string, string | number>): SVGElement {
  const made = document.createElementNS(SVG, name);
  for (const [attribute, value] of Object.entries(attributes)) made.setAttribute(attribute, String(value));
  return made;
}

/** An element's text in the lines that the page broke it into, since SVG does not wrap text. */
function linesOf(words: HTMLElement): { text: string; box: DOMRect }[] {
  const lines: { text: string; box: DOMRect }[] = [];
  const range = document.createRange();
  for (const node of words.childNodes) {
    for (const { 0: character, index } of (node.textContent ?? "").matchAll(/./gsu)) {
      range.setStart(node, index);
      range.setEnd(node, index + character.length);
      const box = range.getBoundingClientRect();
      const line = lines.at(-1);
      if (line && box.top < line.box.bottom - line.box.height / 2) line.text += character;
      else lines.push({ text: character, box });
    }
  }
  return lines;
}
