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
            fields: {title: {type: string}, scan: {type: file, maxBytes: 1000}}
            actions: {create: {roles: [clerk]}, update: {roles: [clerk]}}
        projections:
          list: {roles: [clerk], fields: [title, scan]}
`;
let folder, server, token;

needsBrowser();

test.beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), "docket-console-"));
  const [program, data] = [join(folder, "desk.yaml"), join(folder, "data")];
  writeFileSync(program, PROGRAM);
  const serve = ["serve", "--data", data, "--port", "0", "--blueprint", program];
  server = await docket(serve, /http:\/\/[\d.]+:\d+(?=\D)/);
  const sign = ["token", "--data", data, "--subject", "cy", "--roles", "clerk"];
  token = (await docket(sign, /ey\S+(?=\s)/)).printed;
});

test.afterAll(async () => {
  await server?.stop();
  rmSync(folder, { recursive: true });
});

test("a file is uploaded, kept by an update, saved and removed", async ({ page, ui }) => {
  const file = (buffer) => ({ name: `${MARKUP}.html`, mimeType: "text/html", buffer });
  const content = Buffer.from("<script>alert(1)</script>");
  await page.goto(server.printed);
  await page.getByLabel("Access token").fill(token);
  await ui.button("Sign in with the token").click();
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
