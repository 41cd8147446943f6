import { expect, test, useDemo } from "./harness.js";
import { failingNetwork } from "./network.js";

useDemo("commerce");

const CUSTOMER = "Zoë O'Neill";

test("a sale goes from quote to erasure on a failing network, and nothing happens twice", async ({
  page,
  ui,
}) => {
  test.slow();
  const began = new Date();
  await failingNetwork(page);

  async function open(list, name) {
    await ui.link(list, page.getByRole("navigation")).click();
    await expect(ui.title).toHaveText(list);
    if (name) {
      await ui.rows.filter({ hasText: name }).locator(".row-link").click();
      await expect(ui.section("Details")).toBeVisible();
    }
  }

  async function enter(values, within) {
    for (const [label, value] of Object.entries(values)) {
      await ui.field(label, within).fill(value);
    }
  }

  /** The first attempt is lost, and so is the answer to the second. */
  async function send(verdict = "Ready to send") {
    await expect(ui.dialog).toContainText(verdict);
    await ui.submit();
    for (let lost = 0; lost < 2; lost++) {
      await expect(ui.dialog).toContainText("No answer came");
      await ui.button("Send again", ui.dialog).click();
    }
    await expect(page.getByRole("dialog")).toHaveCount(0);
    await ui.settled();
  }

  async function take(action, values = {}, within = page) {
    await ui.button(action, within).click();
    await enter(values);
    await send();
  }

  await test.step("the storekeeper lists a product and receives it", async () => {
    await ui.as("kit");
    await open("Product");
    await take("Create", { SKU: "ES-1", Name: "Espresso blend", "List price": "25" });
    await expect(ui.title).toHaveText("Espresso blend");
    const lot = { "Received on": began.toJSON().slice(0, 10), Quantity: "10", "Unit cost": "9" };
    await take("Receive goods", lot);
    await expect(ui.fact("On hand")).toHaveText("10");
  });

  await test.step("the seller quotes, changes the quote and accepts it", async () => {
    await ui.as("sam");
    await open("Customer");
    const address = { Address: "4 Fade Street\nDublin", Country: "IE" };
    await take("Create", { Name: CUSTOMER, Email: "zoe@example.com", ...address });
    await expect(ui.title).toHaveText(CUSTOMER);
    await open("Order");
    await take("Quote", { Customer: CUSTOMER, Product: "Espresso blend", Quantity: "3" });
    await expect(ui.title).toHaveText("Q-00008");
    await take("Edit Lines", { Quantity: "4" });
    await expect(ui.fact("Net")).toHaveText("100.00");
    await take("Accept");
    await expect(ui.fact("Status")).toHaveText("Accepted");
  });

  await test.step("the storekeeper ships it", async () => {
    await ui.as("kit");
    await open("Order", "Q-00008");
    await take("Ship");
    await open("Product", "Espresso blend");
    await expect(ui.fact("On hand")).toHaveText("6");
  });

  await test.step("the accountant issues the invoice, takes a payment and sends a reminder", async () => {
    await ui.as("ada");
    await open("Invoice", CUSTOMER);
    await take("Issue");
    await ui.fact("PDF").getByRole("button").click();
    await expect(ui.dialog.locator("iframe")).toHaveAttribute("title", /^Invoice .*pdf$/);
    await ui.button("Close", ui.dialog).click();
    await take("Record a payment", { Amount: "100" });
    await expect(ui.fact("Due")).toHaveText("23.00");
    await open("Invoice");
    await ui.rows.filter({ hasText: CUSTOMER }).getByRole("checkbox").check();
    await ui.button("Act on 1 selected…").click();
    await ui.field("Action").selectOption("Send a reminder");
    await ui.submit();
    await send("1 of 1 would go through");
    await expect(ui.fact("Done")).toHaveText("1");
    await open("Jobs");
    await expect(ui.rows).toHaveCount(1);
  });

  await test.step("the privacy officer must wait until the rest is credited", async () => {
    await ui.as("pat");
    await open("Customer", CUSTOMER);
    await expect(ui.section("Not available now")).toContainText("has unpaid invoices");
    await ui.as("ada");
    await open("Invoice", CUSTOMER);
    await take("Issue a credit note", { Amount: "23", Reason: "Late delivery" });
    await expect(ui.fact("Status")).toHaveText("Settled");
    await expect(ui.fact("Reminders")).toHaveText("1");
  });

  await test.step("the privacy officer erases the customer", async () => {
    await ui.as("pat");
    await open("Personal data");
    await ui.field("Name or id", page).fill(CUSTOMER);
    await ui.field("Name or id", page).press("Enter");
    await expect(ui.title).toHaveText(CUSTOMER);
    await take("Erase");
    await expect(ui.title).toContainText("Unnamed");
  });

  await test.step("the auditor finds each step once, and nothing personal", async () => {
    await ui.as("audrey");
    await expect(ui.section("Personal data")).toContainText("No personal values are held");
    const { records } = await ui.get(`audit/records?limit=100&from=${began.toJSON()}`);
    const sent = records.filter(({ source, dryRun }) => source === "console" && !dryRun).reverse();
    expect(sent.map(({ commands, status }) => `${commands[0].action} ${status}`)).toEqual(
      [
        "stock.product.identity.create",
        "stock.lot.identity.create",
        "customers.customer.identity.create",
        "sales.order.identity.create",
        "sales.line.identity.update",
        "sales.order.progress.accept",
        "sales.order.progress.ship",
        "billing.invoice.settlement.issue",
        "billing.invoice.settlement.pay",
        "billing.invoice.settlement.credit",
        "customers.customer.identity.erase",
      ].map((action) => `${action} committed`),
    );
  });

  await test.step("the operator verifies the log", async () => {
    await ui.as("otto");
    await open("Maintenance");
    await ui.button("Verify the log").click();
    await expect(ui.section("Verify")).toContainText("No answer came");
    await ui.button("Verify the log").click();
    await expect(ui.section("Verify")).toContainText("The log is intact");
  });
});
