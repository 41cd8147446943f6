import { h, newId } from "./dom.js";
import { t } from "./messages.js";
import { iconButton } from "./parts.js";

/** @import { Child } from "./dom.js" */

/**
 * Opens a modal dialog, which leaves the page when it closes. Escape asks before it loses typing.
 * @param {{title: string, below?: Child, keepsTyping?: () => boolean}} heading
 * @param {Child} content
 */
export function openDialog({ title, below, keepsTyping }, content) {
  const id = newId();
  const dialog = h("dialog", { "aria-labelledby": id });
  dialog.addEventListener("close", () => dialog.remove());
  let isEdited = false;
  dialog.addEventListener("input", () => (isEdited = true));
  dialog.addEventListener("keydown", async (event) => {
    if (event.key === "Escape" && !event.defaultPrevented && isEdited && !keepsTyping?.()) {
      event.preventDefault();
      if (await ask({ title: t("Discard what you entered?"), confirm: t("Discard") }, null)) {
        dialog.close();
      }
    }
  });
  dialog.append(
    h(
      "div",
      { class: "dialog" },
      h("div", { class: "dialog-heading" }, h("h2", { id }, title), below && h("p", {}, below)),
      content,
      // Last, so that the focus starts in the content.
      iconButton("bad", t("Close"), () => dialog.close()),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Waits until the page has no dialog over it. */
export async function dialogsClosed() {
  for (let dialog; (dialog = document.querySelector("dialog"));) {
    await new Promise((resolve) => dialog.addEventListener("close", resolve));
  }
}

/**
 * A dialog that asks for a few values, or for a yes.
 * @param {{title: string, below?: Child, confirm: string}} heading
 * @param {Child} content
 * @returns {Promise<boolean>} whether it was confirmed
 */
export function ask(heading, content) {
  return new Promise((resolve) => {
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      dialog.close("yes");
    };
    const dialog = openDialog(
      heading,
      h(
        "form",
        { onsubmit },
        h("div", { class: "dialog-body" }, content),
        h("div", { class: "dialog-footer" }, submitButton(heading.confirm)),
      ),
    );
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}

/**
 * A double click that opens a dialog must not also submit it.
 * @param {string} label
 * @param {string} [look]
 */
export const submitButton = (label, look = "primary") =>
  h(
    "button",
    {
      class: `button ${look}`,
      onclick: (/** @type {MouseEvent} */ event) => event.detail > 1 && event.preventDefault(),
    },
    label,
  );
