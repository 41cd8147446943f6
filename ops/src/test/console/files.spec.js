import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, MARKUP, needsBrowser, test } from "./harness.js";
import { docket } from "./machine.js";

const PROGRAM = `
blueprint: desk
roles: [clerk]
modules:
  d:
    entities:
      paper:
        facets:
          identity:
            fields:
              title: {type: string}
              scan: {type: file, maxBytes: 1000}
              note: {type: string, default: none}
              copies: {type: integer, default: 1}
            actions: {create: {roles: [clerk]}, update: {roles: [clerk]}}
        projections:
          list: {roles: [clerk], fields: [title, scan, note]}
`;
const GERMAN = { "Nothing matches": "Nichts passt", Paper: "Papier" };
let folder, server, token;

needsBrowser();

test.beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), "docket-console-"));
  const [program, data] = [join(folder, "desk.yaml"), join(folder, "data")];
  writeFileSync(program, PROGRAM);
  writeFileSync(join(folder, "de.json"), JSON.stringify(GERMAN));
  const serve = ["serve", "--data", data, "--port", "0", "--blueprint", program];
  server = await docket(serve, /http:\/\/[\d.]+:\d+(?=\D)/, {
    DOCKET_CONSOLE_TRANSLATIONS: folder,
  });
  const sign = ["token", "--data", data, "--subject", "cy", "--roles", "clerk,docket:admin"];
  token = (await docket(sign, /ey\S+(?=\s)/)).printed;
});

test.afterAll(async () => {
  await server?.stop();
  rmSync(folder, { recursive: true });
});

test.beforeEach(async ({ page, ui }) => {
  await page.goto(server.printed);
  await page.getByLabel("Access token").fill(token);
  await ui.button("Sign in with the token").click();
  await expect(page.getByRole("banner")).toContainText("cy");
  await ui.settled();
});

test("a file is uploaded, kept by an update, saved and removed", async ({ page, ui }) => {
  const file = (buffer) => ({ name: `${MARKUP}.html`, mimeType: "text/html", buffer });
  const content = Buffer.from("<script>alert(1)</script>");
  await expect(page.getByText("Nothing here yet")).toBeVisible();
  await ui.post("entities/d.paper?id=p", {});
  await ui.go("work/d.paper/p");

  await ui.button("Update").click();
  await ui.field("Scan").setInputFiles(file(Buffer.alloc(1_001)));
  await expect(ui.dialog).toContainText("is larger than 1 kB.");
  await ui.field("Scan").setInputFiles(file(content));
  await ui.submit();
  await expect(ui.fact("Scan")).toContainText(MARKUP);

  await ui.button("Update").click();
  await ui.expectAccessible();
  await ui.field("Title").fill("Kept");
  await ui.submit();
  await expect(ui.fact("Title")).toHaveText("Kept");
  const download = page.waitForEvent("download");
  await ui.fact("Scan").getByRole("button").click();
  expect(readFileSync(await (await download).path())).toEqual(content);

  await ui.button("Update").click();
  await ui.button("Remove", ui.dialog).click();
  await ui.submit();
  await expect(ui.fact("Scan")).toHaveText("—");
});

test("a text and an image are previewed, and a cleared default stays cleared", async ({
  page,
  ui,
}) => {
  await ui.button("Create").click();
  await ui
    .field("Scan")
    .setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from(MARKUP) });
  await ui.field("Note").clear();
  await ui.field("Copies").clear();
  await ui.submit();
  await expect(ui.field("Copies")).toHaveAccessibleDescription(/cannot be empty/);
  await ui.field("Copies").fill("2");
  await ui.submit();
  await expect(ui.fact("Note")).toHaveText("");
  await ui.fact("Scan").getByRole("button").click();
  await expect(ui.dialog.locator("pre")).toHaveText(MARKUP);
  await ui.expectAccessible();
  await page.keyboard.press("Escape");

  const buffer = await page.screenshot({ clip: { x: 0, y: 0, width: 4, height: 4 } });
  await ui.button("Update").click();
  await ui.field("Scan").setInputFiles({ name: "a.png", mimeType: "image/png", buffer });
  await ui.submit();
  await page.getByRole("button", { name: "a.png" }).click();
  await expect(ui.dialog.getByRole("img", { name: "a.png" })).toHaveAttribute("width", "4");
});

test("a program file that is chosen again is read again", async ({ page, ui }) => {
  const file = join(folder, "next.yaml");
  async function choose(label) {
    writeFileSync(file, PROGRAM.replace("paper:", `paper:\n        label: ${label}`));
    const chooser = page.waitForEvent("filechooser");
    await ui.field("Program file").click();
    await (await chooser).setFiles(file);
    await expect(ui.dialog).toContainText(label);
  }
  await ui.go("deployments");
  await ui.button("Deploy…").click();
  await choose("Sheet");
  await choose("Folio");
  await page.keyboard.press("Escape");
  await expect(ui.dialog).toContainText("Discard what you entered?");
});

test.describe("in German", () => {
  test.use({ locale: "de-AT" });

  test("a team's translation covers the console and the program's labels", async ({ page, ui }) => {
    await ui.go(
      "work/d.paper?filter=" + encodeURIComponent('[{"field":"id","op":"eq","value":"x"}]'),
    );
    await expect(ui.title).toHaveText("Papier");
    await expect(page.getByText("Nichts passt")).toBeVisible();
    await expect(page.locator("html")).toHaveAttribute("lang", "de");
  });
});
