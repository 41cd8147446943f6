import { svg } from "../ui/dom.js";
import {
  arrowhead,
  at,
  figure,
  label,
  LINE_HEIGHT,
  notes,
  notesWidth,
  textWidth,
  wrapped,
} from "./canvas.js";
import { layOut } from "./layers.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { Slot } from "./layers.js" */

/** @typedef {{id: string, name: string, notes: string[], look?: string, link?: string}} Vertex */
/** @typedef {{from: string, to: string, text: string, dashed?: boolean}} Arrow */
/** @typedef {ReturnType<typeof merged>[number]} Edge */

const PADDING = 16;
const PORT_GAP = 10;

/**
 * Boxes joined by labelled arrows. Arrows between the same two share a line, and one that returns
 * to its own box is written in it.
 * @param {string} name
 * @param {Vertex[]} vertices
 * @param {Arrow[]} arrows
 */
export function network(name, vertices, arrows) {
  const boxes = vertices.map((vertex) => {
    const loops = arrows.filter(({ from, to }) => from === vertex.id && to === vertex.id);
    const lines = [...vertex.notes, ...loops.map(({ text }) => `↻ ${text}`)].flatMap(wrapped);
    const width = Math.max(textWidth(vertex.name, "name"), notesWidth(lines)) + 2 * PADDING;
    const height = PADDING + LINE_HEIGHT * (lines.length + 1) + 2;
    return { ...vertex, notes: lines, width, height };
  });
  const edges = merged(arrows.filter(({ from, to }) => from !== to));
  const { slots, routes, ...size } = layOut(boxes, edges);
  return figure(name, size, [
    routes.map(({ route, backward }, index) =>
      line(route, backward, /** @type {Edge} */ (edges[index])),
    ),
    boxes.map((each) => box(each, /** @type {Slot} */ (slots.get(each.id)))),
  ]);
}

/** @param {Arrow[]} arrows */
function merged(arrows) {
  /** @type {Map<string, Arrow & {lines: string[]}>} */
  const byEnds = new Map();
  for (const arrow of arrows) {
    const key = JSON.stringify([arrow.from, arrow.to, arrow.dashed]);
    const earlier = byEnds.get(key)?.lines ?? [];
    const parted = earlier.length > 0 ? earlier.with(-1, `${earlier.at(-1)},`) : [];
    byEnds.set(key, { ...arrow, lines: [...parted, ...wrapped(arrow.text)] });
  }
  return [...byEnds.values()].map((edge) => ({
    ...edge,
    labelWidth: notesWidth(edge.lines) + 8,
    labelHeight: LINE_HEIGHT * edge.lines.length,
  }));
}

/**
 * @param {Vertex} vertex
 * @param {Slot} slot
 */
function box({ name, notes: lines, look, link }, { x, y, width, height }) {
  const first = PADDING / 2 + LINE_HEIGHT / 2 + 1;
  const shape = svg(
    link ? "a" : "g",
    { class: `node ${look ?? ""}`, href: link },
    svg("rect", { width, height, rx: 8 }),
    label(name, "name centred", width / 2, first),
    notes(lines, width / 2, first + LINE_HEIGHT),
  );
  return at(x, y - height / 2, shape);
}

/**
 * Where a line meets a slot. Several on one side are spread out in the order of their other ends.
 * @param {Slot} slot
 * @param {Slot[]} side
 * @param {Slot} other
 */
function port(slot, side, other) {
  const gap = Math.min(PORT_GAP, (slot.height - PADDING) / side.length);
  const above = side.filter(({ y }) => y < other.y).length;
  return slot.y + gap * (above - (side.length - 1) / 2);
}

/**
 * @param {Slot[]} route
 * @param {boolean} backward
 * @param {Edge} edge
 * @returns {Child}
 */
function line(route, backward, { lines, labelWidth, labelHeight, dashed }) {
  const hops = route.slice(1).map((right, index) => {
    const left = /** @type {Slot} */ (route[index]);
    const [x1, y1] = [left.x + left.width, port(left, left.right, right)];
    return { x1, y1, x2: right.x, y2: port(right, right.left, left), right };
  });
  // Each end is level for an arrowhead's length.
  const d = hops.map(({ x1, y1, x2, y2 }, index) => {
    const middle = (x1 + x2) / 2;
    return `${index === 0 ? "M" : "L"}${x1} ${y1}h6C${middle} ${y1} ${middle} ${y2} ${x2 - 6} ${y2}h6`;
  });
  const [first, last] = [hops[0], hops.at(-1)];
  if (!first || !last) {
    return null;
  }
  const { x, y, width } = first.right;
  const top = y - labelHeight / 2;
  return [
    svg("path", { class: dashed ? "edge dashed" : "edge", d: d.join("") }),
    backward ? arrowhead(first.x1, first.y1, 180) : arrowhead(last.x2, last.y2, 0),
    svg("rect", {
      class: "backing",
      x: x + (width - labelWidth) / 2,
      y: top,
      width: labelWidth,
      height: labelHeight,
    }),
    notes(lines, x + width / 2, top + LINE_HEIGHT / 2),
  ];
}
