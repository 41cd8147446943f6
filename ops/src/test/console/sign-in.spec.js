// An ordinary server with an issuer, under a base path as it would be inside an application.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, needsBrowser, test } from "./harness.js";
import { startIssuer } from "./issuer.js";

const PROGRAM = "ops/src/test/resources/dev/docket/internal/server/notes.yaml";
let data, issuer, server, base;

needsBrowser();

test.beforeAll(async ({ startServer }) => {
  data = mkdtempSync(join(tmpdir(), "docket-console-"));
  issuer = await startIssuer();
  server = await startServer(
    ["serve", "--data", data, "--port", "0", "--blueprint", PROGRAM],
    /http:\S+\/back\/office/,
    {
      DOCKET_HTTP_BASE_PATH: "/back/office",
      DOCKET_JWT_ISSUER: issuer.url,
      DOCKET_JWT_AUDIENCE: "docket",
      DOCKET_CONSOLE_CLIENT_ID: "console",
      DOCKET_CONSOLE_AUDIENCE: "docket",
      DOCKET_CONSOLE_RESOURCE: "api://docket",
    },
  );
  base = server.printed;
});

test.afterAll(async () => {
  await server?.stop();
  issuer.stop();
  rmSync(data, { recursive: true });
});

test("single sign-on returns to the page that was asked for, and outlasts its token", async ({
  page,
  ui,
}) => {
  await page.goto(`${base}#/program`);
  await ui.settled();
  await ui.expectAccessible();
  await ui.button("Continue with single sign-on").click();
  await expect(ui.title).toHaveText("Program");
  await expect(page).toHaveURL(`${base}/console/#/program`);
  await expect(page.getByRole("banner")).toContainText("wren");
  await expect(page.getByLabel("Demo role")).toHaveCount(0);

  await page.evaluate((old) => sessionStorage.setItem("docket.token", old), issuer.token(-1));
  await page.reload();
  await expect(ui.title).toHaveText("Program");
  expect(issuer.targets).toEqual([
    ["authorize", "docket", "api://docket"],
    ["authorization_code", null, "api://docket"],
    ["refresh_token", null, "api://docket"],
  ]);

  await ui.button("Sign out").click();
  await expect(ui.title).toHaveText("Sign in");
  expect(await page.evaluate(() => sessionStorage.length + localStorage.length)).toBe(0);
});

test("a sign-in that this tab did not start is refused, as is a demo's link", async ({
  page,
  ui,
}) => {
  await page.goto(`${base}/console/?code=c&state=s`);
  await expect(page.getByRole("alert")).toContainText("did not start in this tab");
  await page.goto(`${base}/console/#demo=abc`);
  await expect(page.getByRole("alert")).toContainText("does not belong to a demo");
  await expect(ui.title).toHaveText("Sign in");
});

test("a pasted token serves until the server stops taking it, and its end loses no typing", async ({
  page,
  ui,
}) => {
  const paste = async (token) => {
    await page.getByLabel("Access token").fill(token);
    await ui.button("Sign in with the token").click();
  };
  await page.goto(`${base}/`);
  await paste(issuer.token(-1));
  await expect(page.getByRole("alert")).toContainText("expired");
  await paste(`Bearer ${issuer.token()} `);
  await expect(page.getByText("Nothing here yet")).toBeVisible();

  await ui.button("Create").click();
  await page.evaluate((old) => sessionStorage.setItem("docket.token", old), issuer.token(-1));
  await page.getByLabel("Title", { exact: true }).fill("Not lost");
  await expect(page.getByRole("alert")).toContainText("Your session has ended");
  await ui.expectAccessible();
  await paste(issuer.token());
  await expect(ui.dialog).toContainText("Ready");
  await expect(ui.field("Title")).toHaveValue("Not lost");
});

test("an admin who is an auditor too sees what a deployment hides and would have refused", async ({
  page,
  ui,
}) => {
  await page.goto(`${base}/`);
  await page
    .getByLabel("Access token")
    .fill(issuer.token(600, ["writer", "docket:admin", "docket:auditor"]));
  await ui.button("Sign in with the token").click();
  await expect(page.getByRole("banner")).toContainText("wren");
  await ui.post("entities/desk.note?id=n", { title: "x" });
  await ui.go("deployments");
  await ui.button("Deploy…").click();
  const retired = "{blueprint: notes, modules: {desk: {entities: {note: {retired: true}}}}}";
  await ui
    .field("Program file")
    .setInputFiles({ name: "p.yaml", mimeType: "text/yaml", buffer: Buffer.from(retired) });
  await expect(ui.dialog).toContainText("desk.noteThis hides 1 instance");
  await ui.button("Try it on the last 30 days").click();
  await expect(ui.dialog).toContainText("1 record would differ");
  await ui.expectAccessible();
});
