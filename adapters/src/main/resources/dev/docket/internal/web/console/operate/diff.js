import { beforeAndAfter } from "../audit/changes.js";
import { h } from "../ui/dom.js";
import { badge, code, empty, muted } from "../ui/parts.js";

/** @param {Diff} diff between two programs */
export function diffList({ added, removed, renamed = [], hidden = [], edits = [] }) {
  const lines = [
    ...added.map((token) => [badge("Added", "good"), code(token)]),
    ...removed.map((token) => [badge("Removed", "bad"), code(token)]),
    ...hidden.map(({ token, kind, count }) => [
      badge("Hidden", "bad"),
      h("span", {}, code(token), ` hides ${count} ${kind}${count === 1 ? "" : "s"}`),
    ]),
    ...renamed.map(({ from, to }) => [
      badge("Renamed", "warn"),
      h("span", {}, code(to), muted(" from "), code(from)),
    ]),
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
