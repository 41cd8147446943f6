// An operator's pages, on a server with a webhook receiver. On PostgreSQL it has a second log.

import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, MARKUP, needsBrowser, test } from "./harness.js";
import { startIssuer } from "./issuer.js";
import { createDatabase } from "./machine.js";

const PROGRAM = `
blueprint: yard
roles: [clerk]
timeZone: Europe/Dublin
modules:
  y:
    schedules:
      leapCount: {cron: "0 7 29 2 *", action: parcel.count, where: self.weight == 3}
    entities:
      person:
        title: name
        facets:
          identity:
            fields:
              name: {type: string, personal: true}
            actions: {create: {roles: [clerk]}, delete: {roles: [clerk]}, erase: {roles: [clerk]}}
        projections:
          list: {roles: [clerk], fields: [name]}
      parcel:
        label: Parcel
        title: name
        facets:
          identity:
            fields:
              name: {type: string, required: true}
              weight: {type: integer, default: 1}
              owner: {type: ref, to: person}
              street: {type: string, personal: owner}
            actions:
              create: {roles: [clerk]}
              count: {roles: ["docket:system"]}
              accept: {roles: ["docket:system"], rules: {light: {check: self.weight < 10}}}
              send:
                roles: [clerk]
                effects:
                  tellCarrier: {adapter: webhook@1, target: carrier, attempts: 20, onSuccess: {action: accept}}
        projections:
          list: {roles: [clerk], fields: [name, weight]}
`;
const ROLES = ["clerk", "docket:admin", "docket:operator", "docket:auditor"];
let folder, issuer, carrier, east, server, carrierStatus;

needsBrowser();

test.beforeAll(async ({ startServer, database }) => {
  folder = mkdtempSync(join(tmpdir(), "docket-console-"));
  writeFileSync(join(folder, "yard.yaml"), PROGRAM);
  issuer = await startIssuer();
  carrier = createServer((_, response) => response.writeHead(carrierStatus).end());
  await once(carrier.listen(0, "127.0.0.1"), "listening");
  east = database === "h2" ? undefined : createDatabase();
  server = await startServer(
    [
      "serve",
      "--data",
      join(folder, "data"),
      "--port",
      "0",
      "--blueprint",
      join(folder, "yard.yaml"),
    ],
    /http:\/\/[\d.]+:\d+(?=[\s/])/,
    {
      DOCKET_JWT_ISSUER: issuer.url,
      DOCKET_JWT_AUDIENCE: "docket",
      DOCKET_TARGETS_CARRIER_URL: `http://127.0.0.1:${carrier.address().port}`,
      DOCKET_TARGETS_CARRIER_SECRET: `whsec_${Buffer.alloc(24, 1).toString("base64")}`,
      DOCKET_LOGS_EAST_DB: east?.url,
    },
  );
});

test.afterAll(async () => {
  await server?.stop();
  east?.drop();
  carrier.close();
  issuer.stop();
  rmSync(folder, { recursive: true });
});

test.beforeEach(async ({ page, ui }) => {
  await page.goto(`${server.printed}/console/#/program`);
  await page.getByLabel("Access token").fill(issuer.token(600, ROLES));
  await ui.button("Sign in with the token").click();
  await expect(ui.title).toHaveText("Program");
});

/** Passes axe, and fits a phone. */
async function expectUsable(ui) {
  const size = ui.page.viewportSize();
  await ui.page.setViewportSize({ width: 360, height: 740 });
  await ui.expectNoSidewaysScrolling();
  await ui.expectAccessible();
  await ui.page.setViewportSize(size);
}

const labelled = (label) => PROGRAM.replace("label: Parcel", `label: ${label}`);
const choose = (ui, text) =>
  ui
    .field("Program file")
    .setInputFiles({ name: "p.yaml", mimeType: "text/yaml", buffer: Buffer.from(text) });

async function deployElsewhere(ui, blueprint) {
  const params = { blueprint, idempotencyKey: crypto.randomUUID() };
  const { result } = await ui.post("deployment", {
    jsonrpc: "2.0",
    id: 1,
    method: "apply",
    params,
  });
  return result.generation;
}

/** Keeps the next request that is no dry run from the server, until it is released. */
async function holdDeployment(page) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/deployment", async (route) => {
    if (route.request().postData().includes("idempotencyKey")) {
      await released;
    }
    await route.fallback();
  });
  return release;
}

test("a refused follow-up is not shown as delivered, and a retry keeps its row", async ({ ui }) => {
  carrierStatus = 422;
  await ui.act("y.parcel.create", "heavy", { name: "Anvil", weight: 50 });
  await ui.act("y.parcel.identity.send", "heavy", {});
  await expect.poll(async () => (await ui.get("effects?status=failed")).effects.length).toBe(1);
  await ui.go("effects");
  await expect(ui.rows).toHaveText([/Tell carrier.*Webhook → carrier.*Parcel Anvil.*Failed/]);

  await ui.button("Retry").click();
  await expect(ui.rows).toHaveText([/Failed .*answered 422\D*2History/]);
  carrierStatus = 503;
  await ui.button("Retry").click();
  await expect(ui.rows).toHaveText([/Pending .*answered 503/]);
  await ui.button("Refresh").click();
  await ui.settled();
  await expect(ui.rows).toHaveCount(1);

  carrierStatus = 204;
  await ui.button("Retry").click();
  await expect(ui.rows).toHaveText([/Follow-up refused/]);
  await ui.go("effects?status=delivered");
  await expect(ui.rows.locator(".badge")).toHaveText(["Follow-up refused"]);
  await expectUsable(ui);
});

test("a schedule is run once though the answer is lost, and lists its runs", async ({ ui }) => {
  await ui.act("y.parcel.create", "counted", { name: "Box", weight: 3 });
  await ui.go("schedules");
  await expect(ui.column(2)).toHaveText([/^At 07:00 on day 29 of the month in Feb.*Dublin/]);
  await expect(ui.column(3)).toHaveText([/^29 Feb \d{4}, 08:00:00/]);
  await expectUsable(ui);
  await ui.link("Leap count").click();
  await ui.button("Run now…").click();
  (await ui.holdAnswer("run")).lose();
  await ui.submit();
  await ui.button("Send again", ui.dialog).click();
  await expect(ui.section("Results")).toContainText("Parcel Box");

  await ui.go("schedules/y.leapCount");
  await expect(ui.rows).toHaveText([/^CountBy wren/]);
  await expectUsable(ui);
});

test("a cron expression is put in words, or left as it is", async ({ page }) => {
  const expected = {
    "0 7 * * 1-5": "At 07:00 on Mon, Tue, Wed, Thu, Fri",
    "5,35 0 * * *": "At 00:05, 00:35 every day",
    "*/15 * * * sat-sun": "Every 15 minutes on Sat, Sun",
    "30 23 L 3,DEC *": "At 23:30 on the last day of the month in Mar, Dec",
    "0 6 1 * 0,7": "At 06:00 on day 1 of the month and on Sun",
    "*/7 * * * *": null,
    "0 6 */2 * *": null,
  };
  const given = await page.evaluate(async (crons) => {
    const { cronInWords } = await import("./operate/cron.js");
    return crons.map((cron) => [cron, cronInWords(cron) ?? null]);
  }, Object.keys(expected));
  expect(Object.fromEntries(given)).toEqual(expected);
});

test("a subject is found, reported on and erased, also once it is deleted", async ({
  page,
  ui,
}) => {
  await ui.act("y.person.create", "p/1", { name: MARKUP });
  await ui.act("y.parcel.create", "gift", { name: "Gift", owner: "p/1", street: "Elm Row" });
  await ui.act("y.person.create", "gone", { name: "Gina" });
  await ui.act("y.person.delete", "gone", {});
  async function open(name) {
    await ui.go("subjects");
    await ui.field("Name or id", page).fill(name);
    await page.keyboard.press("Enter");
    await expect(ui.section("What an erasure removes")).toContainText("PersonNameParcelStreet");
  }

  await open(MARKUP);
  await expect(ui.title).toHaveText(MARKUP);
  await expect(ui.section("Personal data")).toContainText(
    /Now in Parcel Gift.*Parcel › StreetElm Row/,
  );
  await expectUsable(ui);
  const download = page.waitForEvent("download");
  await ui.button("Download the report").click();
  const report = JSON.parse(readFileSync(await (await download).path(), "utf8"));
  expect(report.instances.map(({ values }) => values)).toContainEqual({ street: "Elm Row" });

  await open("nobody");
  await expect(page.getByText("None ever had this name or id.")).toBeVisible();
  await open("gone");
  await expect(ui.section("Personal data")).toContainText("Gina");
  await ui.button("Erase").click();
  await ui.submit();
  await expect(ui.section("Personal data")).toContainText(
    /No personal values are held.*Last erased/,
  );
  await ui.go("subjects");
  await ui.button("Show the list").click();
  await expect(ui.rows).toHaveText([/acmePerson gone$/]);
  await expectUsable(ui);
});

test("a job outlasts a lost poll and a visit to another page", async ({ page, ui }) => {
  await ui.go("maintenance");
  await page.route("**/admin/jobs/*-*", (route) => route.abort());
  await ui.button("Verify the log").click();
  await expect(ui.section("Verify")).toContainText("The job goes on without this page");
  await expect(ui.button("Verify the log")).toBeDisabled();
  await ui.go("program");
  await ui.go("maintenance");
  await expect(ui.section("Verify")).toContainText("The job goes on without this page");
  await page.unrouteAll();
  await expect(ui.section("Verify")).toContainText("is intact");
  const { events } = await ui.post("admin/verify", {});
  await expect(ui.section("Verify")).toContainText(`${events} events were checked`);
  await expectUsable(ui);
});

test("a program's errors and conflicts with the data are each shown once", async ({ ui }) => {
  await ui.act("y.parcel.create", MARKUP, { name: "A long name" });
  await ui.go("deployments");
  await ui.button("Deploy…").click();
  await choose(ui, PROGRAM.replace("fields: [name, weight]", "fields: [name, wieght]"));
  await expect(ui.dialog.locator(".notice")).toHaveText(
    /^The program has 1 error\.Line 38: [^\n]*Did you mean “weight”\?list: \{/,
  );
  await expect(ui.dialog.locator("mark")).toHaveText("wieght");
  await expect(ui.button("Deploy to all tenants")).toBeDisabled();
  await expectUsable(ui);

  await choose(ui, PROGRAM.replace("required: true", "required: true, maxLength: 9"));
  await expect(ui.dialog).toContainText("The program does not fit the stored data.");
  await expect(ui.dialog.locator(".diagnostics li")).toContainText([`1 instance: ${MARKUP}`]);
});

test("a deployment that another has overtaken shows that one, and can go on", async ({ ui }) => {
  await ui.go("deployments");
  await ui.button("Deploy…").click();
  await choose(ui, labelled("Mine"));
  await expect(ui.dialog).toContainText("Parcel → Mine");
  const theirs = await deployElsewhere(ui, labelled("Theirs"));
  await ui.submit();
  await expect(ui.dialog).toContainText(/Another deployment came first.*Parcel → Theirs/);
  await expectUsable(ui);
  await ui.button(`Compare mine with generation ${theirs}`).click();
  await expect(ui.dialog).toContainText("Theirs → Mine");

  (await ui.holdAnswer("deployment")).lose();
  await ui.submit();
  await ui.button("Send again", ui.dialog).click();
  await expect(ui.section(`Generation ${theirs + 1}`)).toContainText("In force");
  await expect(ui.link("Mine")).toBeVisible();
});

test("a deployment shows that it is busy, and its refusal outlasts the dialog", async ({
  page,
  ui,
}) => {
  await ui.go("deployments");
  await ui.button("Deploy…").click();
  await choose(ui, PROGRAM.replace("default: 1", "default: 1, max: 60"));
  const release = await holdDeployment(page);
  await ui.submit();
  await expect(ui.dialog).toContainText("Deploying…");
  await expect(ui.field("Program file")).toBeDisabled();
  const result = { stage: "checking", done: 1, total: 4 };
  await page.route("**/deployment", (route) =>
    route.request().postDataJSON().method === "progress"
      ? route.fulfill({ json: { result } })
      : route.fallback(),
  );
  await expect(ui.dialog).toContainText("Checking the stored data25%");
  result.stage = null;
  await page.keyboard.press("Escape");
  await expect(page.getByText("Your deployment is under way.")).toBeVisible();

  await ui.go("program");
  await ui.act("y.parcel.create", "piano", { name: "Piano", weight: 200 });
  release();
  await expect(ui.toast).toContainText("Your deployment was refused.");
  await ui.go("deployments");
  await ui.button("Show why", page.getByRole("main")).click();
  await expect(ui.dialog).toContainText("1 instance: piano");
});

test("a migration is previewed, made from the file as last saved, and rolled back", async ({
  page,
  ui,
}) => {
  const before = await deployElsewhere(ui, labelled("Packet"));
  await ui.act("y.parcel.create", "0", { name: "First", weight: 7 });
  const file = join(folder, "next.yaml");
  async function chooseSaved(factor) {
    const migrated = `weight: {type: integer, default: 1, migrate: old.weight * ${factor}}`;
    writeFileSync(
      file,
      labelled("Packet").replace("weight: {type: integer, default: 1}", migrated),
    );
    const chooser = page.waitForEvent("filechooser");
    await ui.field("Program file").click();
    await (await chooser).setFiles(file);
    await expect(ui.section("Migration of Packet › Weight")).toContainText(
      `FirstWeight7${7 * factor}`,
    );
  }
  const weight = async () =>
    (await ui.get("entities/y.parcel/projections/list?id=0")).rows[0].weight;

  await ui.go("deployments");
  await page.reload();
  await ui.button("Deploy…").click();
  await chooseSaved(10);
  await chooseSaved(100);
  await expectUsable(ui);
  await ui.submit();
  await expect(ui.section(`Generation ${before + 1}`)).toContainText("In force");
  expect(await weight()).toBe(700);

  await ui.button("Roll back to this…", ui.section(`Generation ${before}`)).click();
  await expect(ui.dialog).toContainText(`This is a rollback to generation ${before}.`);
  await ui.submit();
  await expect(ui.section(`Generation ${before + 2}`)).toContainText("In force");
  expect(await weight()).toBe(7);
  await expectUsable(ui);
});

test("logs, nodes and tenants are listed, and a tenant is moved", async ({ ui }) => {
  await ui.act("y.parcel.create", "moved", { name: "Crate" });
  await ui.go("logs");
  const tenant = ui.section("Tenants").locator("tbody tr");
  await expect(tenant).toHaveText([/^acme/]);
  await expectUsable(ui);
  if (!east) {
    await expect(ui.section("Nodes")).toContainText("This is the only node");
    await expect(ui.button("Move…")).toHaveCount(0);
    return;
  }
  await expect(ui.section("Logs").locator("tbody tr")).toHaveText(["mainWorking", "eastWorking"]);
  await expect(ui.section("Nodes")).toContainText("(this node)");
  await ui.button("Move…").click();
  const to = await ui.field("To the log").inputValue();
  await ui.submit();
  await expect(ui.section("Tenants")).toContainText("The tenant has arrived.");
  await expect(tenant).toHaveText([`acme${to}Move…`]);
  expect(await ui.get("admin/tenants")).toEqual({ tenants: [{ tenant: "acme", log: to }] });
});
