// A cluster's graph is a tree, so it is drawn as boxes within boxes.

import { svg } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { arrowhead, at, figure, label, textWidth } from "./canvas.js";

/** @import { Child } from "../ui/dom.js" */
/** @typedef {{width: number, height: number, content: Child}} Shape */
/** @typedef {(name: string) => string} Marks whether a node was added or changed */

const PADDING = 14;
const GAP = 12;
const ARROW_LENGTH = 22;
const TITLE_HEIGHT = 34;
const CAPTION_HEIGHT = 22;

/**
 * @param {GraphNode} root
 * @param {Diff} [diff] against the generation before
 */
export function graphFigure(root, diff) {
  /** @type {Marks} */
  const marks = (name) =>
    diff?.added.includes(name) ? "added" : diff?.changed.includes(name) ? "changed" : "";
  const shape = shapeOf(root, marks);
  return figure("The graph", shape, shape.content);
}

/**
 * @param {GraphNode} node
 * @param {Marks} marks
 * @returns {Shape}
 */
function shapeOf(node, marks) {
  const inner = (/** @type {GraphNode} */ child) => shapeOf(child, marks);
  const mark = marks(node.name);
  switch (node.kind) {
    case "step":
    case "verifier":
      return leaf(node, mark, [node.kind, node.worker]);
    case "succeed":
      return leaf(node, mark, ["succeeds"]);
    case "fail":
      return leaf(node, mark, [`fails: ${node.reason}`]);
    case "seq":
      return group(node, mark, "in sequence", column(node.children.map(inner)));
    case "par": {
      const { kind, count, when } = node.join;
      const join = [kind, count, when && `when ${condition(when)}`].filter(Boolean).join(" ");
      return group(node, mark, `in parallel, joins on ${join}`, row(node.branches.map(inner)));
    }
    case "choice": {
      const branches = node.branches.map((each) =>
        captioned(`if ${condition(each.when)}`, inner(each.node)),
      );
      const otherwise = node.otherwise ? [captioned("otherwise", inner(node.otherwise))] : [];
      return group(node, mark, "choice", row([...branches, ...otherwise]));
    }
    case "loop": {
      const body = inner(node.body);
      const repeated = node.until ? captioned(`until ${condition(node.until)}`, body) : body;
      return group(node, mark, `loop, at most ${counted(node.maxIterations, "time")}`, repeated);
    }
    case "map": {
      const over = `for each of ${node.over.path.join(".")}, at most ${node.maxItems}`;
      return group(node, mark, over, inner(node.body));
    }
  }
}

/**
 * @param {Guard} guard
 * @returns {string}
 */
function condition(guard) {
  const read = (/** @type {Selector} */ { name, source, field }) => `${name}.${field ?? source}`;
  switch (guard.kind) {
    case "in":
      return `${read(guard.value)} is ${guard.labels.join(" or ")}`;
    case "not":
      return `not (${condition(guard.guard)})`;
    case "all":
    case "any":
      return `${guard.kind} of (${guard.guards.map(condition).join("; ")})`;
    case "k_of_n":
      return `${guard.count} of ${guard.values.map(read).join(", ")} are ${guard.labels.join(" or ")}`;
    case "k_of_map":
      return `${guard.count} of ${read(guard.value)} are ${guard.labels.join(" or ")}`;
  }
}

/**
 * @param {GraphNode} node
 * @param {string} mark
 * @param {string[]} notes
 * @returns {Shape}
 */
function leaf({ name, kind }, mark, notes) {
  const note = [...notes, mark].filter(Boolean).join(" · ");
  const width = Math.max(textWidth(name, "name"), textWidth(note, "note"), 90) + 2 * PADDING;
  const height = 50;
  const content = svg(
    "g",
    { class: `node ${kind} ${mark}` },
    svg("rect", { width, height, rx: kind === "succeed" || kind === "fail" ? 25 : 8 }),
    label(name, "name centred", width / 2, 17),
    label(note, "note centred", width / 2, 34),
  );
  return { width, height, content };
}

/**
 * @param {GraphNode} node
 * @param {string} mark
 * @param {string} kind
 * @param {Shape} body
 * @returns {Shape}
 */
function group({ name }, mark, kind, body) {
  const note = [kind, mark].filter(Boolean).join(" · ");
  const indent = textWidth(name, "name") + 8;
  const width = Math.max(body.width, indent + textWidth(note, "note")) + 2 * PADDING;
  const height = TITLE_HEIGHT + body.height + PADDING;
  const content = [
    svg("rect", { class: `group ${mark}`, width, height, rx: 10 }),
    label(name, "name", PADDING, 18),
    label(note, "note", PADDING + indent, 18),
    at((width - body.width) / 2, TITLE_HEIGHT, body.content),
  ];
  return { width, height, content };
}

/**
 * @param {string} text
 * @param {Shape} body
 * @returns {Shape}
 */
function captioned(text, body) {
  const width = Math.max(body.width, textWidth(text, "note"));
  const content = [
    label(text, "note centred", width / 2, 8),
    at((width - body.width) / 2, CAPTION_HEIGHT, body.content),
  ];
  return { width, height: CAPTION_HEIGHT + body.height, content };
}

/** @param {Shape[]} shapes */
function column(shapes) {
  const width = Math.max(...shapes.map((shape) => shape.width));
  let height = -ARROW_LENGTH;
  const content = shapes.map((shape, index) => {
    const y = height + ARROW_LENGTH;
    height = y + shape.height;
    return [
      index > 0 && [
        svg("path", { class: "edge", d: `M${width / 2} ${y}v-${ARROW_LENGTH}` }),
        arrowhead(width / 2, y, 90),
      ],
      at((width - shape.width) / 2, y, shape.content),
    ];
  });
  return { width, height, content };
}

/** @param {Shape[]} shapes */
function row(shapes) {
  let width = -GAP;
  const content = shapes.map((shape) => {
    const x = width + GAP;
    width = x + shape.width;
    return at(x, 0, shape.content);
  });
  return { width, height: Math.max(...shapes.map((shape) => shape.height)), content };
}
