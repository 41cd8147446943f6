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
              pages: {type: integer, default: 1, immutable: true}
              shelf: {type: ref, to: shelf}
            actions: {create: {roles: [clerk]}, update: {roles: [clerk]}}
        projections:
          list: {roles: [clerk], fields: [title, scan, note, copies]}
      shelf:
        facets: {identity: {fields: {name: {type: string}}}}
      entry:
        title: payee
        facets:
          identity:
            fields:
              payee: {type: string, required: true, minLength: 2, maxLength: 20, personal: true}
              code: {type: string, unique: true, pattern: '[A-Z]+'}
              amount: {type: decimal, scale: 2, min: 0.5, max: 1000000}
              units: {type: integer}
              paidOn: {type: date}
              bookedAt: {type: timestamp}
              kind: {type: enum, choices: [cash, directDebit]}
              tags: {type: list, of: {type: string}, maxItems: 2}
              follows: {type: ref, to: entry}
            actions: {create: {roles: [clerk]}, erase: {roles: [clerk]}}
        projections:
          list: {roles: [clerk], fields: [payee, amount], search: [payee]}
`;
const GERMAN = { "Nothing matches": "Nichts passt", Paper: "Papier" };
let folder, server, token;

needsBrowser();

test.beforeAll(async ({ startServer }) => {
  folder = mkdtempSync(join(tmpdir(), "docket-console-"));
  const [program, data] = [join(folder, "desk.yaml"), join(folder, "data")];
  writeFileSync(program, PROGRAM);
  writeFileSync(join(folder, "de.json"), JSON.stringify(GERMAN));
  const serve = ["serve", "--data", data, "--port", "0", "--blueprint", program];
  server = await startServer(serve, /http:\/\/[\d.]+:\d+(?=\D)/, {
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
  await ui.go("work/d.paper");
  await ui.button("Create").click();
  await expect(ui.dialog).not.toContainText("Shelf");
  await ui
    .field("Scan")
    .setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from(MARKUP) });
  await ui.field("Note").clear();
  await ui.field("Copies").clear();
  await ui.field("Pages").clear();
  await ui.submit();
  await expect(ui.field("Pages")).toHaveAccessibleDescription(/cannot be empty/);
  await ui.field("Pages").fill("2");
  await ui.submit();
  await expect(ui.fact("Copies")).toHaveText("—");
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

test("each fault of a field is put in the console's own words", async ({ page, ui }) => {
  await ui.act("d.entry.create", "first", { payee: "First", code: "A" });
  const faults = [
    [{ payee: " " }, "Payee: This is required."],
    [{ payee: "a" }, "Payee: Enter at least 2 characters."],
    [{ payee: "a".repeat(21) }, "Payee: Enter at most 20 characters."],
    [{ code: "a" }, "Code: This must have the form [A-Z]+."],
    [{ code: "A" }, "Another has the same values in: Code."],
    [{ amount: "x" }, "Amount: Enter a number, such as 12.50."],
    [{ amount: "0" }, "Amount: Enter at least 0.5."],
    [{ amount: "2000000" }, "Amount: Enter at most 1,000,000."],
    [{ amount: "1.005" }, "Amount: Enter at most 2 decimal places."],
    [{ units: "1.5" }, "Units: Enter a whole number."],
    [{ units: 1e17 }, "Units: This number is too large."],
    [{ paidOn: "2030-02-30" }, "Paid on: Enter a date that exists, with day, month and year."],
    [{ bookedAt: "incomplete" }, "Booked at: Enter a date and a time."],
    [{ kind: "x" }, "Kind: Choose one of: Cash, Direct debit."],
    [{ tags: ["a", "b", "c"] }, "Tags: Enter at most 2 items."],
    [{ tags: ["a", "\0"] }, "Tags 2: This holds a character that cannot be stored."],
    [{ follows: "x" }, "Follows: None has this name. If you were given its id, enter that."],
  ];
  const said = await page.evaluate(
    async (payloads) => {
      const { Catalog } = await import("./protocol/catalog.js");
      const { post } = await import("./protocol/http.js");
      const { reasonOf } = await import("./forms/refusal.js");
      const catalog = await Catalog.load();
      const create = catalog.standardAction("d.entry", "create");
      const reasons = payloads.map(async (payload) => {
        const commands = [{ action: create.action, payload: { payee: "Ann", ...payload } }];
        return reasonOf(catalog, (await post("actions/preflight", { commands })).error, create);
      });
      return Promise.all(reasons);
    },
    faults.map(([payload]) => payload),
  );
  expect(said).toEqual(faults.map(([, text]) => text));
});

async function chooseCsv(ui, text) {
  await ui.go("work/d.entry?search=row");
  await ui.button("Import CSV…").click();
  await ui
    .field("File")
    .setInputFiles({ name: "rows.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
}

test("no row is imported twice, by the console or by load, until its batch is named", async ({
  ui,
}) => {
  const row = `Zoë row,"1,250.50",007,31.01.2030,2030-01-31 09:30+01:00,CASH,"a, b"`;
  const file = join(folder, "entries.csv");
  writeFileSync(file, `Payee,Amount,Units,Paid on,Booked at,Kind,Tags\n${row}\n${row}\n`);
  const settings = { DOCKET_URL: server.printed, DOCKET_TOKEN: token };
  await docket(["load", "d.entry", file], /2 created/, settings);

  const same = `Zoë row; 1,25050E+03;7;2030/1/31;2030-01-31T08:30:00+0000;cash; "a,b"`.normalize(
    "NFD",
  );
  const header = "payee;amount;units;paid_on;booked_at;kind;tags";
  await chooseCsv(ui, `sep=;\r\nPayments, January\r\n\r\n${header}\r\n${same}\r\n${same}\r\n`);
  await expect(ui.dialog).toContainText("Every row is there already");
  await ui.field("Name of this batch").fill("February");
  await expect(ui.dialog).toContainText("2 rows are ready.");
  await ui.submit();
  await expect(ui.column(2)).toHaveText(Array(4).fill("1,250.50"));
});

test("a long import goes on after a lost answer, and finds faults across its batches", async ({
  page,
  ui,
}) => {
  const rows = Array.from({ length: 1100 }, (_, n) => `n${n},Long ${n},${n ? `n${n - 1}` : ""}\n`);
  const file = `Id,Payee,Follows\n${rows.join("")}`;
  await chooseCsv(ui, `${file}n3,Again,\nshort,Row\n`);
  await expect(ui.dialog.locator("tbody tr")).toHaveText([
    /^1102Id: Row 5 has/,
    /^1103.*fewer cells/,
  ]);
  await ui.button("Go back").click();

  await chooseCsv(ui, file);
  await expect(ui.dialog).toContainText("1,100 rows are ready.");
  (await ui.holdAnswer("actions/execute")).lose();
  await ui.submit();
  await ui.button("Try again").click();
  await expect(ui.toast).toContainText("850 rows were imported. 250 rows are there already");
  await page.getByRole("searchbox").fill("long");
  await expect(page.getByText("of more than 1,000")).toBeVisible();
});

test("a page says when another user has changed the program", async ({ page, ui }) => {
  const file = join(folder, "other.yaml");
  writeFileSync(file, PROGRAM.replace("entry:", "entry:\n        label: Booking"));
  await docket(["deploy", file, "--url", server.printed], /in force/, { DOCKET_TOKEN: token });
  await ui.go("work/d.entry?search=none");
  await ui.button("Load the new one").click();
  await expect(ui.title).toHaveText("Booking");
  await expect(page.getByText("The program has changed")).toHaveCount(0);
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
