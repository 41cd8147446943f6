import { token, useToken, visitors } from "../session/session.js";
import { fill, h } from "./dom.js";
import { words } from "./format.js";
import { icon } from "./icons.js";
import { t } from "./messages.js";
import { brand, button, empty, iconButton, notice, page, select } from "./parts.js";
import { here } from "./place.js";
import { failureNotice, Region } from "./region.js";
import { keepScroll } from "./scroll.js";
import { switchTheme } from "./theme.js";
import { toasts } from "./toast.js";
import { unansweredRequests } from "./unanswered.js";

/** @import { Catalog } from "../protocol/catalog.js" */
/** @import { Child } from "./dom.js" */
/** @import { Place } from "./place.js" */

/**
 * @typedef {object} Visit
 * @property {Catalog} catalog
 * @property {string[]} names the place's segments after the first
 * @property {Place["settings"]} settings
 * @property {AbortSignal} signal aborts when the page is left or drawn again
 * @property {() => Promise<void>} reload draws the page again from fresh answers
 * @property {() => void} restart also reads the program again
 */
/** @typedef {(visit: Visit) => Child | Promise<Child>} Page */
/** @typedef {{label: string, icon: string, to: string}} MenuItem */
/** @typedef {{routes: Record<string, Page>, menu: Record<string, MenuItem[]>}} Pages */

/** The frame around every page: the menu, and who is signed in. */
export class Shell {
  #main = new Region(h("main", { tabindex: -1 }));
  #unanswered = h("div", { class: "stack unanswered" });
  #outdated = h("div", { class: "stack", role: "status" });
  #visit = new AbortController();
  #toggle = iconButton("menu", t("Menu"), () =>
    this.#openMenu(this.#toggle.ariaExpanded !== "true"),
  );

  /**
   * @param {Catalog} catalog
   * @param {Pages} pages
   * @param {{restart: () => void, signOut: () => void}} session
   */
  constructor(catalog, pages, session) {
    this.catalog = catalog;
    this.pages = pages;
    this.session = session;
    this.#toggle.classList.add("menu-toggle");
    this.menu = h("nav", { "aria-label": t("Main"), onclick: () => this.#openMenu(false) });
    this.element = h(
      "div",
      { class: "shell" },
      h(
        "button",
        { class: "button skip", onclick: () => this.#focusPage() },
        t("Skip to the page"),
      ),
      h("header", {}, this.#toggle, brand(catalog.manifest.blueprint), this.#person()),
      this.menu,
      h("div", { class: "content" }, this.#outdated, this.#unanswered, this.#main.element),
      toasts,
    );
    fill(toasts);
    this.drawUnanswered();
  }

  drawUnanswered() {
    fill(
      this.#unanswered,
      unansweredRequests(this.catalog, () => this.#drawPage()),
    );
  }

  /** @param {string} revision of the program that has just answered */
  noteRevision(revision) {
    if (revision !== this.catalog.manifest.revision && !this.#outdated.hasChildNodes()) {
      const text = t("The program has changed, so these pages may be out of date.");
      const again = button(t("Load the new one"), this.session.restart, "small");
      fill(this.#outdated, notice("warn", h("div", { class: "row spread" }, text, again)));
    }
  }

  close() {
    this.#visit.abort();
  }

  /** @param {boolean} [onlyFromMenu] leaves a page that this user is not offered */
  async showPage(onlyFromMenu = false) {
    const items = Object.values(this.pages.menu).flat();
    const [first] = items;
    if (first && (here().path.length === 0 || (onlyFromMenu && !items.some(isCurrent)))) {
      history.replaceState(null, "", first.to);
    }
    document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
    this.#openMenu(false);
    this.#drawMenu();
    this.#main.clear();
    scrollTo(0, 0);
    await this.#drawPage();
  }

  async #drawPage() {
    const { path, settings } = here();
    const [first, ...names] = path;
    const route = [first, ...names.map(() => "*")].join("/");
    const draw = (Object.hasOwn(this.pages.routes, route) && this.pages.routes[route]) || noPage;
    const { catalog, session } = this;
    const reload = () => this.#drawPage();
    this.#visit.abort();
    this.#visit = new AbortController();
    const { signal } = this.#visit;
    const visit = { catalog, names, settings, reload, signal, ...session };
    async function load() {
      try {
        return await draw(visit);
      } catch (failure) {
        return page({ title: t("This page cannot be shown") }, failureNotice(failure, reload));
      }
    }
    if (await this.#main.show(load)) {
      keepScroll(this.#main.element, signal);
      const heading = this.#main.element.querySelector("h1")?.textContent;
      document.title = [heading, "Docket"].filter(Boolean).join(" · ");
      this.#focusPage();
    }
  }

  #focusPage() {
    (this.#main.element.querySelector("h1") ?? this.#main.element).focus({ preventScroll: true });
  }

  /** @param {boolean} open at phone width; a wider window always shows it */
  #openMenu(open) {
    this.#toggle.ariaExpanded = String(open);
  }

  #drawMenu() {
    /** @param {MenuItem} item */
    const link = (item) =>
      h(
        "a",
        { href: item.to, "aria-current": isCurrent(item) && "page" },
        icon(item.icon),
        item.label,
      );
    fill(
      this.menu,
      Object.entries(this.pages.menu).map(
        ([title, items]) =>
          items.length > 0 &&
          h("div", { role: "group", "aria-label": title }, h("p", {}, title), items.map(link)),
      ),
    );
  }

  #person() {
    const { actor } = this.catalog;
    return h(
      "div",
      { class: "person" },
      visitors().length > 0
        ? this.#roleSwitch()
        : h("p", {}, h("strong", {}, actor.id), h("span", {}, actor.tenant)),
      iconButton("theme", t("Switch between light and dark"), switchTheme),
      iconButton("leave", t("Sign out"), () => this.session.signOut()),
    );
  }

  #roleSwitch() {
    const all = visitors();
    const roles = select(
      all.map(({ id, roles: [role = ""] }) => [
        id,
        `${words(role.replace("docket:", ""))} (${id})`,
      ]),
      all.find((visitor) => visitor.token === token())?.id,
    );
    roles.ariaLabel = t("Demo role");
    roles.addEventListener("change", () => {
      useToken(all[roles.selectedIndex]?.token ?? "");
      this.session.restart();
    });
    return h("label", {}, h("span", {}, t("Demo role")), roles);
  }
}

/** @param {MenuItem} item */
const isCurrent = (item) => `${location.hash.split("?")[0]}/`.startsWith(`${item.to}/`);

const noPage = () =>
  page(
    { title: t("No such page") },
    empty(t("Nothing is here"), t("Choose a page from the menu.")),
  );
