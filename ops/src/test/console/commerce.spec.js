import { readFileSync } from "node:fs";
import { expect, MARKUP, test, useDemo } from "./harness.js";

useDemo("commerce");

const csv = (text) => ({ name: "rows.csv", mimeType: "text/csv", buffer: Buffer.from(text) });

async function downloaded({ page, button }) {
  const download = page.waitForEvent("download");
  await button("Download CSV").click();
  return readFileSync(await (await download).path(), "utf8");
}

test("an order's lines are changed together, after another user's change to one", async ({
  page,
  ui,
}) => {
  const line = (name) => ui.dialog.getByRole("group", { name });
  await ui.go("work/sales.order/o7");
  await ui.button("Edit Lines").click();
  await ui.field("Quantity", line("House beans")).fill("3");
  await ui.button("Add").click();
  await ui.field("Product", line("New")).fill("Decaf beans, 1 kg");
  await ui.field("Quantity", line("New")).fill("0");
  await ui.submit();
  await expect(ui.field("Quantity", line("New"))).toBeFocused();
  await ui.field("Quantity", line("New")).fill("2");

  const filter = { field: "order", op: "eq", value: "o7" };
  const { rows } = await ui.post("query", { entity: "sales.line", projection: "list", filter });
  await ui.act("sales.line.update", rows[0].id, { quantity: 80 });
  await ui.submit();
  await expect(ui.dialog).toContainText("90 → 80");
  await page.setViewportSize({ width: 360, height: 740 });
  await ui.expectNoSidewaysScrolling();
  await ui.expectAccessible();
  await ui.button("Go on with what I entered").click();
  await ui.submit();
  await expect(ui.fact("Net")).toHaveText("108.00");

  await ui.button("Edit Lines").click();
  await ui.button("Remove", line("House beans")).click();
  await ui.submit();
  await expect(ui.fact("Net")).toHaveText("48.00");
  await ui.button("Delete").click();
  await expect(ui.dialog).toContainText("What belongs to it is deleted too: Order line.");
});

test("a list follows other users' changes, also after its connection is lost", async ({
  page,
  ui,
}) => {
  await ui.as("kit");
  await page.route("**/query/live", (route) => route.abort(), { times: 1 });
  await ui.go("work/stock.product?search=tea");
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await ui.act("stock.product.create", "tea", { sku: "T-1", name: "Tea", listPrice: "3" });
  await expect(ui.column(1)).toHaveText(["Tea"]);
  await ui.link("Tea").focus();
  await ui.act("stock.product.update", "tea", { name: "Green tea" });
  await expect(ui.link("Green tea")).toBeFocused();
});

test("an order's page follows its lines, and keeps the focus", async ({ page, ui }) => {
  const items = [{ product: "beans", quantity: 1 }];
  await ui.act("sales.order.create", "live", { customer: "c1", items });
  await page.route("**/query/live", (route) => route.abort(), { times: 1 });
  await ui.go("work/sales.order/live");
  await ui.button("Accept").focus();
  await ui.act("sales.line.create", "more", { order: "live", product: "decaf", quantity: 1 });
  await expect(ui.fact("Net")).toHaveText("44.00");
  await expect(ui.section("Lines")).toContainText("Decaf beans");
  await expect(ui.button("Accept")).toBeFocused();
  await ui.act("sales.order.delete", "live");
  await expect(page.getByText("It was deleted")).toBeVisible();
});

test("an action on selected rows shows its dry run, and then its results", async ({ page, ui }) => {
  await ui.as("ada");
  await ui.go("work/billing.invoice");
  for (const state of ["Open", "Settled"]) {
    await ui.rows.filter({ hasText: state }).first().getByRole("checkbox").check();
  }
  await ui.button("Act on 2 selected…").click();
  await ui.field("Action").selectOption("Send a reminder");
  await ui.submit();
  await expect(ui.dialog).toContainText(/1 of 2 would go through.*needs the state to be: Open/);
  await ui.expectAccessible();
  (await ui.holdAnswer("jobs")).lose();
  await ui.submit();
  await ui.button("Send again", ui.dialog).click();
  await expect(ui.title).toHaveText("Send a reminder");
  await expect(ui.section("Results").locator("tbody tr")).toHaveCount(2);
  await expect(ui.fact("Done")).toHaveText("1");
  await ui.expectAccessible();
  await ui.link("Jobs", page.getByRole("main")).click();
  await expect(ui.title).toHaveText("Jobs");
  await expect(ui.rows).toHaveCount(1);
});

test("an import shows each fault before it writes, and a download keeps text as text", async ({
  page,
  ui,
}) => {
  await ui.as("kit");
  await ui.go("work/stock.product?search=mug");
  await ui.button("Import CSV…").click();
  await ui
    .field("File")
    .setInputFiles(
      csv(`sku,Name,List price,Memo\nM-1,Mug,1.250,\nHB-1,Mug,2,\nM-3,,3,\nM-4,Mug,4,\n`),
    );
  await ui.field("Column “Memo”").selectOption("Leave out");
  await expect(ui.dialog.locator("tbody tr")).toHaveText([/^2.*two ways/, /^3.*SKU/, /^4Name/]);
  await ui.expectAccessible();

  const name = `=Mug; ${MARKUP}`;
  const quoted = name.replaceAll('"', '""');
  await ui
    .field("File")
    .setInputFiles(
      csv(`\ufeff\r\nSKU;name;list_price;\r\n\r\nM-1;"${quoted}";1.250,50;\r\nM-2; Mug ;2;\r\n`),
    );
  await expect(ui.dialog).toContainText("2 rows are ready.");
  await ui.submit();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(ui.column(1)).toHaveText([name, "Mug"]);
  const file = await downloaded(ui);
  expect(file).toMatch(/^\ufeff"Id","SKU","Name","List price","On hand"\r\n/);
  expect(file).toContain(`"M-1","'${quoted}",1250.50,0\r\n`);
});

test("a report is built, drawn and downloaded, and a declared one names its bands", async ({
  page,
  ui,
}) => {
  await ui.go("work/sales.order?search=Inês");
  await ui.button("Report…").click();
  await ui.field("Group by").selectOption("Status");
  await ui.field("Show").selectOption("Sum of Net");
  await ui.field("Also show").selectOption("Count");
  await ui.submit();
  await expect(ui.rows).toHaveText(["Shipped48.001"]);
  await expect(
    page.getByRole("img", { name: /chart of Sum of Net/ }).locator("canvas"),
  ).toBeVisible();
  expect(await downloaded(ui)).toBe(`\ufeff"Status","Sum of Net","Count"\r\n"shipped",48.00,1\r\n`);
  await ui.expectAccessible();

  await ui.as("ada");
  await page.setViewportSize({ width: 360, height: 740 });
  await ui.go("work/billing.invoice?view=aged");
  await expect(ui.rows.filter({ hasText: "61 days and over" })).toHaveCount(1);
  await expect(ui.rows.filter({ hasText: "31 to 60 days" }).first()).toBeVisible();
  await ui.expectNoSidewaysScrolling();
});
