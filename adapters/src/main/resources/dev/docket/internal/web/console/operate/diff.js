import { beforeAndAfter } from "../audit/changes.js";
import { h } from "../ui/dom.js";
import { badge, code, empty, muted } from "../ui/parts.js";

/** @param {Diff} diff between two programs */
export function diffList({ added, removed, edits = [] }) {
  const lines = [
    ...added.map((token) => [badge("Added", "good"), code(token)]),
    ...removed.map((token) => [badge("Removed", "bad"), code(token)]),
    ...edits.map(({ token, key, before, after }) => [
      badge("Changed", "warn"),
      h("span", {}, code(token), muted(` ${key}: `), beforeAndAfter(before, after)),
    ]),
  ];
  return lines.length > 0
    ? h(
        "ul",
        { class: "items diff" },
        lines.map((line) => h("li", {}, line)),
      )
    : empty("No differences");
}
