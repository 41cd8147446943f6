import { problemOf } from "../protocol/http.js";
import { fill, h } from "./dom.js";
import { t } from "./messages.js";
import { button, problemNotice } from "./parts.js";

/** @import { Child } from "./dom.js" */

/** A part of the page that waits for the server. A slow answer never replaces a later one. */
export class Region {
  #turn = 0;

  /** @param {HTMLElement} [element] */
  constructor(element = h("div", { class: "region" })) {
    this.element = element;
  }

  clear() {
    this.#turn++;
    this.element.ariaBusy = null;
    fill(this.element);
  }

  /**
   * What is there stays until the new content is ready.
   * @param {() => Child | Promise<Child>} load
   * @returns {Promise<boolean>} false if a later call has taken over
   */
  async show(load) {
    const turn = ++this.#turn;
    this.element.ariaBusy = "true";
    if (!this.element.hasChildNodes()) {
      fill(this.element, skeleton());
    }
    /** @type {Child} */
    let content;
    try {
      content = await load();
    } catch (failure) {
      content = failureNotice(failure, () => this.show(load));
    }
    if (turn !== this.#turn) {
      return false;
    }
    this.replace(content);
    return true;
  }

  /**
   * Focus stays where it was, on the control with the same `data-keep`, or else within the region.
   * @param {Child} content
   */
  replace(content) {
    const focused = document.activeElement;
    const hadFocus = this.element.contains(focused);
    fill(this.element, content);
    this.element.ariaBusy = null;
    if (hadFocus) {
      const key = CSS.escape(focused?.getAttribute("data-keep") ?? "");
      const twin = focused?.isConnected
        ? focused
        : this.element.querySelector(`[data-keep="${key}"]:not(:disabled)`);
      this.element.tabIndex = -1;
      (twin instanceof HTMLElement ? twin : this.element).focus({ preventScroll: true });
    }
  }
}

/**
 * Offers another try only where that could help.
 * @param {unknown} failure
 * @param {() => unknown} retry
 */
export function failureNotice(failure, retry) {
  const problem = problemOf(failure);
  const mayPass = problem.retryable || (problem.status ?? 0) >= 500 || !problem.code;
  const again = mayPass && button(t("Try again"), retry);
  return h("div", { class: "failure", role: "alert" }, problemNotice(problem, again));
}

/** @param {() => Promise<Child>} load */
export function later(load) {
  const region = new Region();
  region.show(load);
  return region.element;
}

const skeleton = () =>
  h(
    "div",
    { class: "skeleton", role: "status", "aria-label": t("Loading") },
    h("i"),
    h("i"),
    h("i"),
  );

/**
 * Runs a task once calls have paused.
 * @param {() => void} task
 */
export function afterPause(task, pauseMs = 250) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(task, pauseMs);
  };
}
