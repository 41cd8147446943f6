import { beforeAndAfter } from "../audit/changes.js";
import { actorName, readable, tokenLabel } from "../audit/wording.js";
import { h } from "../ui/dom.js";
import { moment, words } from "../ui/format.js";
import { t } from "../ui/messages.js";
import { badge, card, code, empty, muted } from "../ui/parts.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Child, Children } from "../ui/dom.js" */

/**
 * @param {Catalog} catalog
 * @param {Deployment} deployment
 * @param {Children} offers
 */
export function deploymentCard(catalog, { generation, at, actor, diff }, ...offers) {
  const time = moment(at);
  const byline = actor ? t("By {actor}, {time}.", { actor: actorName(actor), time }) : time;
  return card(
    {
      title: t("Generation {generation}", { generation }),
      aside: h("div", { class: "row" }, muted(byline), offers),
    },
    diffList(catalog, diff),
  );
}

/**
 * Each declaration has its label, and the token by which its author finds it in the program.
 * @param {Catalog} catalog
 * @param {Diff} diff between two programs
 */
export function diffList(catalog, { added, removed, renamed = [], hidden = [], edits = [] }) {
  /** @type {(kind: Child, token: string, detail: Child) => Child} */
  const line = (kind, token, detail) =>
    h(
      "li",
      {},
      kind,
      h("div", {}, h("p", {}, tokenLabel(catalog, token), " ", code(token)), detail),
    );
  const value = (/** @type {Json} */ json) => readable(catalog, undefined, json);
  const lines = [
    ...outermost(added).map(([token, inside]) => line(badge(t("Added"), "good"), token, inside)),
    ...outermost(removed).map(([token, inside]) => line(badge(t("Removed"), "bad"), token, inside)),
    ...hidden.map(({ token, kind, count }) =>
      line(
        badge(t("Hidden"), "bad"),
        token,
        kind === "instance"
          ? t("This hides {count} instance.|This hides {count} instances.", { count })
          : t("This hides {count} value.|This hides {count} values.", { count }),
      ),
    ),
    ...renamed.map(({ from, to }) =>
      line(badge(t("Renamed"), "warn"), to, t("It was {name}.", { name: code(from) })),
    ),
    ...edits.map(({ token, key, before, after }) =>
      line(badge(t("Changed"), "warn"), token, [
        muted(`${words(key)}: `),
        beforeAndAfter(before, after, value),
      ]),
    ),
  ];
  return lines.length > 0 ? h("ul", { class: "items diff" }, lines) : empty(t("No differences"));
}

/**
 * The declarations that are inside no other of these, each with a closed list of those inside it.
 * @param {string[]} tokens
 * @returns {[string, Child][]}
 */
function outermost(tokens) {
  /** @type {Map<string, string[]>} */
  const groups = new Map();
  for (const token of tokens.toSorted()) {
    const outer = token
      .split(".")
      .map((_, steps, all) => groups.get(all.slice(0, steps).join(".")))
      .find(Boolean);
    if (outer) {
      outer.push(token);
    } else {
      groups.set(token, []);
    }
  }
  return [...groups].map(([token, inside]) => {
    const count = inside.length;
    const summary = t("With {count} declaration inside|With {count} declarations inside", {
      count,
    });
    const list = inside.map((each) => h("p", {}, code(each)));
    return [token, count > 0 && h("details", {}, h("summary", {}, summary), list)];
  });
}
