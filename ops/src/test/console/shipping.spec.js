import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, useDemo } from "./harness.js";
import { root } from "./machine.js";

useDemo("shipping");

const pdf = (buffer) => ({ name: "sheet.pdf", mimeType: "application/pdf", buffer });

test("evidence is asked for, checked, stored and given back", async ({ page, ui }) => {
  const content = Buffer.from([0x25, 0x50, 0x44, 0x46, 0x2d, 0x00, 0xff]);
  await ui.go("work/freight.shipment/s6");
  await ui.button("Offer").click();
  await ui.submit();
  await expect(ui.field("Safety sheet")).toBeFocused();
  await ui.field("Safety sheet").setInputFiles(pdf(Buffer.alloc(1_000_001)));
  await expect(ui.dialog).toContainText("The file is larger than 1 MB.");
  await ui.field("Safety sheet").setInputFiles(pdf(content));
  await expect(ui.dialog).toContainText("Ready");
  await ui.submit();

  await ui.link("See the record", ui.toast).click();
  const download = page.waitForEvent("download");
  await ui.button("Download").click();
  expect(readFileSync(await (await download).path())).toEqual(content);
});

test("an unavailable action says why, and offers its remedy to a role that has it", async ({
  ui,
}) => {
  await ui.go("work/freight.shipment/s2");
  await expect(ui.section("Not available now")).toContainText("The shipment is on hold.");
  await ui.button("Hold").click();
  await expect(ui.dialog).toContainText("Still needed");
  await ui.button("Go back").click();
  await expect(ui.button("Release the hold")).toHaveCount(0);

  await ui.as("sam");
  await ui.button("Release").dblclick();
  await expect(ui.dialog).toContainText("Ready");
  await ui.submit();
  await expect(ui.fact("Hold reason")).toHaveText("—");
});

test("a record shows its effect's attempts, and the record that it returned with", async ({
  ui,
}) => {
  await ui.as("audrey");
  await ui.go("records?action=freight.shipment.transit.offer&entity=freight.shipment&id=s1");
  await ui.link("Offer").click();
  await expect(ui.section("Effects")).toContainText(/Attempt 1.*Delivered/);
  await ui.link("Book", ui.section("Causes and consequences")).click();
  await expect(ui.section("Changes")).toContainText("Offered → Booked");
});

test("a failed effect is retried, and then dismissed", async ({ page, ui }) => {
  await ui.as("otto");
  await ui.go("effects");
  await expect(ui.rows).toHaveText([/Shipment .*answered 422/]);
  await ui.button("Retry").click();
  await expect(ui.rows).toHaveText([/Failed .*answered 422\D*2History/]);
  await ui.button("History").click();
  await expect(ui.dialog).toContainText("Retried by otto");
  await page.keyboard.press("Escape");
  await ui.button("Cancel").click();
  await ui.submit();
  await expect(ui.rows).toHaveText([/Cancelled/]);
  await ui.button("Refresh").click();
  await expect(page.getByText("No effect is in this state.")).toBeVisible();
});

test("a cluster's graph is drawn for each of its runs", async ({ page, ui }) => {
  await ui.as("otto");
  await ui.go("clusters");
  await ui.link("month-end").click();
  await expect(ui.column(1)).toHaveText([
    "Run updated",
    "Graph applied",
    "Run again",
    "Run stopped",
    "Graph applied",
  ]);
  await expect(page.locator(".node.added")).toHaveText([/^receipts/]);
  await ui.link("Run 2").click();
  await expect(ui.fact("Generation")).toHaveText("1");
  await expect(ui.section("Graph")).not.toContainText("receipts");
});

test("an auditor sees a cluster's phase and current run after 1,000 changes", async ({ ui }) => {
  const change = (method, idempotencyKey, params) =>
    ui.post("clusters/month-end", {
      jsonrpc: "2.0",
      id: 1,
      method,
      params: { ifGeneration: 2, idempotencyKey, ...params },
    });
  await ui.as("otto");
  for (let batch = 0; batch < 20; batch++) {
    const keys = Array.from({ length: 50 }, (_, index) => `${batch} ${index}`);
    await Promise.all(keys.map((key) => change("update", key, { labels: { key } })));
  }
  await change("stop", "stop", { mode: "drain" });
  await change("resubmit", "resubmit", { ifRunId: "run-3" });
  await change("update", "suspend", { suspended: true });

  await ui.as("audrey");
  await ui.go("clusters/month-end");
  await expect(ui.title.locator("+ .badge")).toHaveText("Suspended");
  await expect(ui.fact("Shown")).toHaveText("Run 4");
  await expect(ui.rows.first()).toContainText("SuspendedYes");
});

test("trying again after a change of user opens no page of the user before", async ({
  page,
  ui,
}) => {
  await ui.as("otto");
  await ui.go("effects");
  await page.route("**/manifest", (route) => route.abort(), { times: 1 });
  await page.getByLabel("Demo role").selectOption("dina");
  await ui.button("Try again").click();
  await expect(ui.title).toHaveText("Shipment");

  await ui.go("maintenance");
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);
  await page.goto(page.url().replace("maintenance", "deployments"));
  await expect(page.getByRole("alert")).toContainText("docket:admin");
  await expect(ui.button("Try again")).toHaveCount(0);
});

test("a rebuild and a verification are followed to their ends", async ({ ui }) => {
  await ui.as("otto");
  await ui.go("maintenance");
  await ui.button("Rebuild the read models").click();
  await expect(ui.section("Rebuild")).toContainText("Rebuilt");
  await ui.button("Verify the log").click();
  await expect(ui.section("Verify")).toContainText("The log is intact");
});

test("a program is deployed after its faults and its diff have been shown", async ({ ui }) => {
  const programs = join(root, "fixtures/src/main/resources/dev/docket/fixtures/programs");
  const source = readFileSync(join(programs, "shipping.yaml"), "utf8");
  const choose = (text) =>
    ui
      .field("Program file")
      .setInputFiles({ name: "p.yaml", mimeType: "text/yaml", buffer: Buffer.from(text) });
  await ui.as("otto");
  await ui.go("deployments");
  await expect(ui.section("Generation 2")).toContainText("Attempts: 2 → 4");
  await ui.button("Deploy…").click();
  await choose(source.replace("title: reference", "title: refrence"));
  await expect(ui.dialog).toContainText(/Line \d+: .*refrence/);
  await choose(
    source
      .replace("  holds: {", "  pauses: {renamedFrom: holds, ")
      .replace("shipment.holds.", "shipment.pauses."),
  );
  await expect(ui.dialog).toContainText("freight.shipment.pausesIt was freight.shipment.holds");
  await choose(
    `\ufeff${source.replace("label: Shipment", "label: Load").replaceAll("\n", "\r\n")}`,
  );
  await expect(ui.dialog).toContainText("Shipment → Load");
  await ui.submit();
  await expect(ui.section("Generation 3")).toContainText("In force");
  await expect(ui.link("Load")).toBeVisible();

  await ui.section("Generation 2").getByRole("button", { name: "Roll back to this…" }).click();
  await expect(ui.dialog).toContainText("This is a rollback to generation 2.");
  await ui.submit();
  await expect(ui.section("Generation 4")).toContainText("Load → Shipment");
});
