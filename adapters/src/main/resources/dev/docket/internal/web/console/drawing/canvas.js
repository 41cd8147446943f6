// What every drawing needs: the width of a text, an arrow, and a frame that scrolls.

import { h, svg } from "../ui/dom.js";

/** @import { Child } from "../ui/dom.js" */

const MAX_LINE_LENGTH = 28;
const MARGIN = 20;
const MIN_SCALE = 0.85;
const ruler = document.createElement("canvas").getContext("2d");

export const LINE_HEIGHT = 17;

/**
 * A note as lines. No word is broken, and nothing is left out.
 * @param {string} text
 */
export function wrapped(text) {
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(" ")) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && joined.length <= MAX_LINE_LENGTH) {
      lines[lines.length - 1] = joined;
    } else {
      lines.push(word);
    }
  }
  return lines;
}

/** @param {string[]} lines */
export const notesWidth = (lines) => Math.max(0, ...lines.map((line) => textWidth(line, "note")));

/**
 * @param {string[]} lines
 * @param {number} x of their middle
 * @param {number} y of the first line's middle
 */
export const notes = (lines, x, y) =>
  lines.map((line, index) => label(line, "note centred", x, y + LINE_HEIGHT * index));

/**
 * @param {string} text
 * @param {"name" | "note"} look as in drawing.css
 */
export function textWidth(text, look) {
  if (!ruler) {
    return 0;
  }
  const family = getComputedStyle(document.body).fontFamily;
  ruler.font = `${look === "name" ? "600 13px" : "12px"} ${family}`;
  return Math.ceil(ruler.measureText(text).width);
}

/**
 * @param {string} text
 * @param {string} look
 * @param {number} x
 * @param {number} y of the line's middle
 */
export const label = (text, look, x, y) => svg("text", { class: look, x, y }, text);

/**
 * @param {number} x
 * @param {number} y
 * @param {Child} content
 */
export const at = (x, y, content) => svg("g", { transform: `translate(${x} ${y})` }, content);

/**
 * @param {number} x of the tip
 * @param {number} y
 * @param {number} degrees clockwise from pointing right
 */
export const arrowhead = (x, y, degrees) =>
  svg("path", {
    class: "arrowhead",
    d: "M0 0l-7-3.5v7z",
    transform: `translate(${x} ${y}) rotate(${degrees})`,
  });

/**
 * A drawing that does not fit shrinks while its text stays legible, and then scrolls.
 * @param {string} name
 * @param {{width: number, height: number}} size
 * @param {Child} content
 */
export function figure(name, size, content) {
  const [width, height] = [size.width + 2 * MARGIN, size.height + 2 * MARGIN];
  const drawing = svg(
    "svg",
    { width, viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}` },
    content,
  );
  drawing.style.minWidth = `${MIN_SCALE * width}px`;
  return h("div", { class: "figure", role: "group", "aria-label": name, tabindex: 0 }, drawing);
}
