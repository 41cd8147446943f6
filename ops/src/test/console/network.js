// A slow and failing network, which loses the same requests on every run.

import { setTimeout as delay } from "node:timers/promises";

const DELAYS_MS = [60, 5, 25, 110, 10];
const SIGN_IN = /\/(console|demo)\//;

/**
 * Every call is delayed, so answers overtake each other. A write is lost on its way the first time,
 * and loses its answer the second time. Each user's first read of each route is lost too.
 */
export async function failingNetwork(page) {
  const attempts = new Map();
  let calls = 0;
  await page.route(
    ({ protocol, pathname }) => protocol === "http:" && !SIGN_IN.test(pathname),
    async (route) => {
      const request = route.request();
      const path = new URL(request.url()).pathname;
      const body = request.postData() ?? "";
      const isWrite = path === "/actions/execute" || body.includes('"idempotencyKey"');
      const name = isWrite ? body : `${request.headers().authorization} ${path}`;
      const attempt = (attempts.get(name) ?? 0) + 1;
      attempts.set(name, attempt);
      await delay(DELAYS_MS[calls++ % DELAYS_MS.length]);
      if (isWrite && attempt === 2) {
        await route.fetch();
      }
      await (attempt <= (isWrite ? 2 : 1) ? route.abort() : route.continue());
    },
  );

  await page.evaluate(keepTrying);
}

/** Presses "Try again" as a user would, whenever the dialog or page on top offers it. */
function keepTrying() {
  new MutationObserver(() => {
    const onTop = document.querySelector("dialog[open]") ?? document.body;
    const again = [...onTop.querySelectorAll("button:not([data-pressed])")].find(
      ({ textContent }) => textContent === "Try again",
    );
    again?.toggleAttribute("data-pressed");
    again?.click();
  }).observe(document.body, { subtree: true, childList: true });
}
