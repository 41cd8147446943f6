import { fill, h, newId } from "../ui/dom.js";
import { muted } from "../ui/parts.js";

/** @import { Control } from "./scalar.js" */

/** A labelled control, with a place for its error message. */
export class Field {
  #fault = h("p", { class: "fault", id: newId() });

  /** Whether the user has edited it. Until then, a preflight's errors are not shown on it. */
  touched = false;

  /**
   * @param {{label: string, note?: string, help?: string}} text
   * @param {{element: HTMLElement, input: HTMLElement, settle?: Control["settle"]}} control
   */
  constructor({ label, note, help }, { element, input, settle }) {
    const advice = h("p", { class: "help", id: newId() }, help);
    this.label = label;
    this.input = input;
    this.settle = settle;
    input.setAttribute("aria-describedby", `${this.#fault.id} ${advice.id}`);
    this.element = h(
      "div",
      { class: "field", oninput: () => (this.touched = true) },
      h("div", { class: "row spread" }, h("label", { for: input.id }, label), note && muted(note)),
      element,
      this.#fault,
      advice,
    );
  }

  /** @param {string} [message] none clears it */
  blame(message) {
    this.input.ariaInvalid = message ? "true" : null;
    fill(this.#fault, message);
  }
}
