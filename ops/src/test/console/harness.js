import { test as base, expect } from "@playwright/test";
import axe from "axe-core";
import { chromium, createDatabase, docket, postgres } from "./machine.js";

export { expect };

export const MARKUP = `<img src=x onerror=alert(1)>"'&amp;`;

/** Every test fails on a script error, a breach of the security policy or a request off loopback. */
export const test = base.extend({
  database: ["h2", { option: true, scope: "worker" }],

  /** Starts `serve` or `demo` on the project's database. */
  startServer: [
    ({ database }, use) => use(database === "h2" ? docket : onPostgres),
    { scope: "worker" },
  ],

  ui: async ({ page }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    await page.exposeFunction("breach", (directive) => faults.push(directive));
    await page.addInitScript(() =>
      addEventListener("securitypolicyviolation", (event) =>
        window.breach(event.violatedDirective),
      ),
    );
    page.on("request", (request) => {
      // The browser's own PDF viewer loads its parts from chrome: addresses.
      if (!/^((blob:)?http:\/\/127\.0\.0\.1:|chrome(-extension)?:)/.test(request.url())) {
        faults.push(request.url());
      }
    });
    await use(new Console(page));
    expect(faults).toEqual([]);
  },
});

async function onPostgres(args, pattern, settings) {
  const { url, drop } = createDatabase();
  const server = await docket([...args, "--db", url], pattern, settings).catch((failure) => {
    drop();
    throw failure;
  });
  return { ...server, stop: async () => [await server.stop(), drop()] };
}

/** Skips the file's tests without a browser or the project's database. In CI that is a failure. */
export function needsBrowser() {
  if (process.env.CI && !(chromium && postgres)) {
    throw new Error("CI needs chromium on the PATH, and DOCKET_TEST_PG");
  }
  test.skip(!chromium, "chromium is not on the PATH, and DOCKET_TEST_BROWSER names no other");
  test.skip(({ database }) => database !== "h2" && !postgres, "DOCKET_TEST_PG is not set");
}

/** One demo for the file's tests, each of which starts from its link. */
export function useDemo(sample) {
  let demo;
  needsBrowser();
  test.beforeAll(async ({ startServer }) => {
    demo = await startServer(["demo", sample, "--port", "0"], /http\S+#demo=\w+(?=\s)/);
  });
  test.afterAll(() => demo?.stop());
  test.beforeEach(async ({ page, ui }) => {
    await page.goto(demo.printed);
    await ui.settled();
  });
}

/** The console, by what a user sees of it. */
class Console {
  constructor(page) {
    this.page = page;
    this.title = page.getByRole("heading", { level: 1 });
    this.dialog = page.getByRole("dialog").last();
    this.rows = page.locator("tbody tr");
    this.toast = page.locator(".toast");
  }

  button = (name, within = this.page) => within.getByRole("button", { name, exact: true });
  link = (name, within = this.page) => within.getByRole("link", { name, exact: true });
  field = (name, within = this.dialog) => within.getByLabel(name, { exact: true });
  section = (name) => this.page.getByRole("region", { name, exact: true });
  column = (number) => this.rows.locator(`td:nth-child(${number})`);
  submit = () => this.dialog.locator(".primary").click();

  fact(name) {
    const term = this.page.locator("dt").and(this.page.getByText(name, { exact: true }));
    return term.first().locator("+ dd");
  }

  async settled() {
    await expect(this.title).toBeVisible();
    await expect(this.page.locator("[aria-busy=true]")).toHaveCount(0);
  }

  /** Does something that replaces the page, and waits for the new one. */
  async #anew(act) {
    const old = await this.title.elementHandle();
    await act();
    await old.waitForElementState("hidden");
    await this.settled();
  }

  as(visitor) {
    return this.#anew(() => this.page.getByLabel("Demo role").selectOption(visitor));
  }

  async go(place) {
    if (!this.page.url().endsWith(`#/${place}`)) {
      await this.#anew(() => this.page.evaluate((hash) => (location.hash = hash), `#/${place}`));
    }
  }

  async pick(name, typed, option) {
    await this.field(name).fill(typed);
    await this.dialog.getByRole("option", { name: option }).click();
  }

  /** Calls the protocol as the signed-in user, from outside the page. */
  post = (route, data) => this.#call("POST", route, data);
  get = (route) => this.#call("GET", route);

  token = () => this.page.evaluate(() => sessionStorage.getItem("docket.token"));

  async #call(method, route, data) {
    const token = await this.token();
    const answer = await this.page.request.fetch(new URL(`../${route}`, this.page.url()).href, {
      method,
      data,
      headers: { Authorization: `Bearer ${token}` },
    });
    await expect(answer).toBeOK();
    return answer.json();
  }

  /** Commits one command behind the page's back. */
  act(action, id, payload) {
    return this.post("actions/execute", { commands: [{ action, id, payload }] });
  }

  /** Lets the next such request reach the server, and withholds its answer until `lose` is called. */
  async holdAnswer(route) {
    let [arrive, lose] = [];
    const arrived = new Promise((resolve) => (arrive = resolve));
    const lost = new Promise((resolve) => (lose = resolve));
    const hold = async (request) => {
      arrive(await request.fetch());
      await lost;
      await request.abort().catch(() => {});
    };
    await this.page.route(`**/${route}`, hold, { times: 1 });
    return { arrived, lose };
  }

  async expectAccessible() {
    await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate(() =>
      window.axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21aa"], preload: false }),
    );
    expect(
      violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    ).toEqual([]);
  }

  async expectNoSidewaysScrolling() {
    const overflowing = await this.page.evaluate(() =>
      [document.documentElement, ...document.querySelectorAll("dialog, .card, .table")]
        .filter((element) => element.scrollWidth > element.clientWidth)
        .map((element) => `${location.hash} ${element.tagName} ${element.className}`),
    );
    expect(overflowing).toEqual([]);
  }
}
