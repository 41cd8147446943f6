// A cluster's graph is a tree, so it is drawn as boxes within boxes.

import { svg } from "../ui/dom.js";
import { listed } from "../ui/format.js";
import { t } from "../ui/messages.js";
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

/** @import { Child } from "../ui/dom.js" */
/** @typedef {{width: number, height: number, content: Child}} Shape */
/** @typedef {(name: string) => string} Marks whether a node was added or changed */

const PADDING = 14;
const GAP = 12;
const ARROW_LENGTH = 22;
const TITLE_HEIGHT = 34;
const CAPTION_GAP = 5;

/** @type {Record<string, string>} */
const MARKS = { added: t("added"), changed: t("changed") };

/**
 * @param {GraphNode} root
 * @param {Diff} [diff] against the generation before
 */
export function graphFigure(root, diff) {
  /** @type {Marks} */
  const marks = (name) =>
    diff?.added.includes(name) ? "added" : diff?.changed.includes(name) ? "changed" : "";
  const shape = shapeOf(root, marks);
  return figure(t("The graph"), shape, shape.content);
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
      return leaf(node, mark, [t("step"), node.worker]);
    case "verifier":
      return leaf(node, mark, [t("verifier"), node.worker]);
    case "succeed":
      return leaf(node, mark, [t("succeeds")]);
    case "fail":
      return leaf(node, mark, [t("fails: {reason}", { reason: node.reason })]);
    case "seq":
      return group(node, mark, t("in sequence"), column(node.children.map(inner)));
    case "par": {
      const branches = row(node.branches.map(inner));
      return group(node, mark, t("in parallel"), captioned(joining(node.join), branches));
    }
    case "choice": {
      const branches = node.branches.map((each) =>
        captioned(t("if {condition}", { condition: condition(each.when) }), inner(each.node)),
      );
      const otherwise = node.otherwise ? [captioned(t("otherwise"), inner(node.otherwise))] : [];
      return group(node, mark, t("choice"), row([...branches, ...otherwise]));
    }
    case "loop": {
      const body = inner(node.body);
      const repeated = node.until
        ? captioned(t("until {condition}", { condition: condition(node.until) }), body)
        : body;
      const count = node.maxIterations;
      return group(
        node,
        mark,
        t("loop, at most {count} time|loop, at most {count} times", { count }),
        repeated,
      );
    }
    case "map": {
      const over = t("for each of {list}, at most {count}", {
        list: node.over.path.join("."),
        count: node.maxItems,
      });
      return group(node, mark, over, inner(node.body));
    }
  }
}

/** @param {Extract<GraphNode, {kind: "par"}>["join"]} join */
function joining({ kind, count = 1, when }) {
  if (when) {
    return t("waits until {condition}", { condition: condition(when) });
  }
  return kind === "all" ? t("waits for all") : t("waits for {count}", { count });
}

/**
 * @param {Guard} guard
 * @returns {string}
 */
function condition(guard) {
  const read = (/** @type {Selector} */ { name, source, field }) => `${name}.${field ?? source}`;
  const states =
    "labels" in guard
      ? new Intl.ListFormat(document.documentElement.lang, { type: "disjunction" }).format(
          guard.labels,
        )
      : "";
  switch (guard.kind) {
    case "in":
      return t("{value} is {states}", { value: read(guard.value), states });
    case "not":
      return t("not ({condition})", { condition: condition(guard.guard) });
    case "all":
      return t("all of ({conditions})", { conditions: guard.guards.map(condition).join("; ") });
    case "any":
      return t("any of ({conditions})", { conditions: guard.guards.map(condition).join("; ") });
    case "k_of_n":
    case "k_of_map": {
      const values = listed(("values" in guard ? guard.values : [guard.value]).map(read));
      return t("{count} of {values} is {states}|{count} of {values} are {states}", {
        count: guard.count,
        values,
        states,
      });
    }
  }
}

/**
 * @param {GraphNode} node
 * @param {string} mark
 * @param {string[]} remarks
 * @returns {Shape}
 */
function leaf({ name, kind }, mark, remarks) {
  const note = [...remarks, MARKS[mark]].filter(Boolean).join(" · ");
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
  const note = [kind, MARKS[mark]].filter(Boolean).join(" · ");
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
  const lines = wrapped(text);
  const width = Math.max(body.width, notesWidth(lines));
  const top = LINE_HEIGHT * lines.length + CAPTION_GAP;
  const content = [notes(lines, width / 2, 8), at((width - body.width) / 2, top, body.content)];
  return { width, height: top + body.height, content };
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
