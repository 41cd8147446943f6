import { expect, MARKUP, test, useDemo } from "./harness.js";

useDemo("ledger");

test("a list is searched, filtered and sorted, and a reload keeps all three", async ({
  page,
  ui,
}) => {
  await ui.go("work/bank.account");
  await page.getByRole("searchbox").fill("grace");
  await expect(ui.column(1)).toHaveText(["7001", "7002", "7003"]);
  await ui.button("Filter").click();
  await ui.field("Field").selectOption("Balance");
  await ui.field("Condition").selectOption("is under");
  await ui.field("Value").fill("5000");
  await ui.submit();
  await expect(ui.column(1)).toHaveText(["7002", "7003"]);
  await ui.button("Balance").click();
  await expect(ui.column(4)).toHaveText(["260.40", "4,800.00"]);
  await expect(ui.button("Balance")).toBeFocused();

  await page.reload();
  await expect(ui.column(1)).toHaveText(["7003", "7002"]);
  await ui.expectAccessible();
  await page.getByRole("searchbox").fill("nobody");
  await expect(page.getByText("Nothing matches")).toBeVisible();
});

test("a long list is paged both ways, and keeps its page and its scroll position", async ({
  page,
  ui,
}) => {
  const commands = Array.from({ length: 30 }, (_, n) => ({
    action: "crm.customer.create",
    payload: { name: `Zed ${n + 10}` },
  }));
  await ui.post("actions/execute", { commands });
  await ui.go("work/crm.customer?search=zed");
  await ui.button("Next").click();
  await expect(page.getByText("26–30 of 30")).toBeVisible();
  await expect(ui.column(1).first()).toHaveText("Zed 35");
  await page.setViewportSize({ width: 1280, height: 300 });
  await ui.link("Zed 39").scrollIntoViewIfNeeded();
  const scrolled = await page.evaluate(() => scrollY);
  expect(scrolled).toBeGreaterThan(0);
  await ui.link("Zed 39").click();
  await expect(ui.title).toHaveText("Zed 39");
  await ui.link("Customer", page.getByRole("main")).click();
  await expect(page.getByText("26–30 of 30")).toBeVisible();
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(scrolled);
  await page.reload();
  await ui.button("Previous").click();
  await expect(ui.rows).toHaveCount(25);
});

test("a refusal shows as one types, and its remedies put it right", async ({ ui }) => {
  await ui.go("work/bank.account/e1");
  await ui.button("Transfer").click();
  await expect(ui.dialog).toContainText("Still needed: To, Amount");
  await ui.pick("To", "chiara", "3002");
  await ui.field("Amount").fill("2000");
  await expect(ui.dialog).toContainText("The account does not hold enough money.");
  await ui.expectAccessible();
  await ui.button("Lower the amount").click();
  await expect(ui.field("Amount")).toBeFocused();

  await ui.button("Make a deposit").click();
  await ui.field("Amount").fill("1000");
  await ui.submit();
  await expect(ui.dialog).toContainText(/Ready.*Balance 75\.10/);
  await ui.submit();
  await expect(ui.fact("Balance")).toHaveText("75.10");
});

test("sending a faulty form moves the focus to the first field at fault", async ({ ui }) => {
  await ui.go("work/bank.account/g2");
  await ui.button("Transfer").click();
  await ui.pick("To", "7003", "7003");
  await ui.field("Amount").fill("1.005");
  await ui.field("To").focus();
  await ui.submit();
  await expect(ui.field("Amount")).toBeFocused();
  await expect(ui.field("Amount")).toHaveAttribute("aria-invalid", "true");
  await expect(ui.field("Amount")).toHaveAccessibleDescription(/decimal places/);
});

test("a double click commits once, and so does a repeat after a lost answer", async ({
  page,
  ui,
}) => {
  await ui.go("work/bank.account/b1");
  await ui.button("Deposit").click();
  await ui.field("Amount").fill("1");
  await ui.dialog.locator(".primary").dblclick();
  await expect(ui.fact("Balance")).toHaveText("531.00");

  const loseTheAnswer = (route) => route.fetch().then(() => route.abort());
  await page.route("**/actions/execute", loseTheAnswer, { times: 1 });
  await ui.button("Deposit").click();
  await ui.field("Amount").fill("1");
  await ui.submit();
  await expect(ui.dialog).toContainText("No answer came");
  await ui.submit();
  await expect(ui.fact("Balance")).toHaveText("532.00");
});

test("a decimal keeps every digit", async ({ ui }) => {
  await ui.go("work/bank.account/d1");
  await ui.button("Deposit").click();
  await ui.field("Amount").fill("12345678901234567.89");
  await ui.submit();
  await expect(ui.fact("Balance")).toHaveText("12,345,678,901,273,767.89");
});

test("an update sends what changed, and does not overwrite a change that it never saw", async ({
  page,
  ui,
}) => {
  await ui.go("work/crm.customer/farid");
  await ui.button("Update").click();
  await ui.field("Email").clear();
  const sent = page.waitForRequest("**/actions/execute");
  await ui.submit();
  expect((await sent).postDataJSON().commands[0].payload).toEqual({ email: null });
  await expect(ui.fact("Email")).toHaveText("—");

  await ui.button("Update").click();
  const rename = { action: "crm.customer.update", id: "farid", payload: { name: "F. Haddad" } };
  await ui.post("actions/execute", { commands: [rename] });
  await ui.field("Full name").fill("Mine");
  await ui.submit();
  await expect(ui.dialog).toContainText(/Farid Haddad → F\. Haddad \(yours would replace this\)/);
  await ui.button("Go on with what I entered").click();
  await expect(ui.field("Full name")).toHaveValue("Mine");
  await ui.submit();
  await expect(ui.title).toHaveText("Mine");
});

test("markup in a name or an id stays text on every page", async ({ page, ui }) => {
  const id = `${MARKUP}/?#%`;
  const commands = [
    { action: "crm.customer.create", id, payload: { name: MARKUP } },
    { action: "bank.account.create", payload: { number: MARKUP, owner: id } },
  ];
  const { recordId } = await ui.post("actions/execute", { commands });
  await ui.go("work/bank.account?search=onerror");
  await expect(ui.column(1)).toHaveText([MARKUP]);
  await ui.column(2).getByRole("link").click();
  await expect(ui.title).toHaveText(MARKUP);
  await ui.button("Create", ui.section("Accounts")).click();
  await expect(ui.field("Owner")).toHaveValue(MARKUP);
  await page.keyboard.press("Escape");

  await ui.as("audrey");
  await expect(ui.section("Timeline")).toContainText(MARKUP);
  await ui.go(`records/${recordId}`);
  await expect(ui.section("Changes")).toContainText(`Customer ${MARKUP}`);
  await expect(page.locator("main img")).toHaveCount(0);
});

test("a transfer is made by keyboard alone", async ({ page, ui }) => {
  async function tabTo(target) {
    for (let presses = 0; presses < 25; presses++) {
      await page.keyboard.press("Tab");
      if (await target.evaluate((element) => element === document.activeElement)) {
        break;
      }
    }
    await expect(target).toBeFocused();
    await expect(target).toHaveCSS("outline-style", "solid");
  }
  await ui.go("work/bank.account?search=3001");
  await expect(ui.title).toBeFocused();
  await tabTo(ui.link("3001"));
  await page.keyboard.press("Enter");
  await expect(ui.title).toHaveText("3001");
  await tabTo(ui.button("Transfer"));
  await page.keyboard.press("Enter");
  await page.keyboard.type("3002");
  await expect(ui.dialog.getByRole("option")).toHaveText([/3002/]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await tabTo(ui.field("Amount"));
  await page.keyboard.type("0.75\n");
  await expect(ui.fact("Balance")).toHaveText("18,000.00");
});

test("a customer sees only her own, and names another's account by its id", async ({
  page,
  ui,
}) => {
  await ui.as("ann");
  await ui.go("work/bank.account");
  await expect(page.getByRole("navigation").getByRole("link")).toHaveText([
    "Account",
    "My requests",
    "Jobs",
    "Program",
  ]);
  await expect(ui.column(1)).toHaveText(["1001", "1002"]);
  await ui.go("work/bank.account/b1");
  await expect(page.getByText("none of your lists shows it")).toBeVisible();
  await ui.go("work/bank.account/a2");
  await ui.button("Transfer").click();
  await ui.field("To").fill("g1");
  await ui.field("Amount").fill("80");
  await ui.submit();
  await ui.link("See the record", ui.toast).click();
  await expect(ui.section("Changes")).toContainText("Written");
  await ui.go("records");
  await expect(page.getByRole("alert")).toContainText("docket:auditor");
});

test("an auditor finds a refusal, and sees the value that decided it", async ({ page, ui }) => {
  await ui.as("audrey");
  await ui.go("records?entity=bank.account&id=a1");
  await page.getByLabel("Outcome").selectOption("Denied");
  await expect(ui.column(4)).toHaveText([/Insufficient funds/]);
  await ui.link("Transfer").click();
  await expect(page.locator(".check.failed")).toContainText(/self\.balance >= 0.*-150\.00/);
  await expect(ui.fact("Decided again")).toHaveText("Identical");
  await ui.expectAccessible();
  await ui.button("Switch between light and dark").click();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await ui.expectAccessible();
});

test("a timeline leads into the past, and a time before the log shows nothing", async ({
  page,
  ui,
}) => {
  await ui.as("audrey");
  await ui.go("work/bank.account/e2");
  await expect(ui.fact("Status")).toHaveText("Closed");
  await ui.link("View version 2").click();
  await expect(ui.fact("Status")).toHaveText("Open");
  await expect(ui.fact("Balance")).toHaveText("15.00");
  await ui.button("Return to the present").click();
  await expect(ui.fact("Status")).toHaveText("Closed");

  await ui.go("work/bank.account");
  await ui.button("As of…").click();
  await ui.field("As of").fill("2020-01-01T12:00");
  await ui.submit();
  await expect(page.getByText("Nothing was here then")).toBeVisible();
});

test("what-if names the records that a lower limit would have refused", async ({ page, ui }) => {
  await ui.as("audrey");
  await ui.go("replay");
  await ui.button("Replay as recorded").click();
  await expect(page.getByText("Every record comes out the same.")).toBeVisible();
  await page.getByLabel("Teller limit").fill("6000");
  await ui.button("Show what would differ").click();
  await expect(ui.fact("Different")).toHaveText("1");
  await expect(ui.section("What is responsible")).toContainText("Teller limit");
});

test("a search ignores accents, keeps a reader's order and stops counting", async ({
  page,
  ui,
}) => {
  const create = (/** @type {string} */ name) => ({
    action: "crm.customer.create",
    payload: { name },
  });
  const names = ["Frank İzmir", "Émile İzmir", "edward İzmir"];
  await ui.post("actions/execute", { commands: names.map(create) });
  for (let batch = 0; batch < 10; batch++) {
    const commands = Array.from({ length: 100 }, (_, n) => create(`Zoe İzmir ${batch}-${n}`));
    await ui.post("actions/execute", { commands });
  }
  await ui.go("work/crm.customer?search=izmir");
  await expect(page.getByText("1–25 of more than 1,000")).toBeVisible();
  expect((await ui.column(1).allTextContents()).slice(0, 3)).toEqual(names.toReversed());
  await page.getByRole("searchbox").fill("izmir EMILE");
  await expect(page.getByText("1–1 of 1")).toBeVisible();
});

/** Opens an account of its own for a test, and shows it. */
async function account(ui, id, amount = "100") {
  await ui.act("crm.customer.create", id, { name: `Owner of ${id}` });
  await ui.act("bank.account.create", id, { number: `No ${id}`, owner: id });
  await ui.act("bank.account.funds.deposit", id, { amount });
  await ui.go(`work/bank.account/${id}`);
}

test("a transfer is paid once, through going back, reloading and a lost answer", async ({
  page,
  ui,
}) => {
  await account(ui, "once");
  const held = await ui.holdAnswer("actions/execute");
  await ui.button("Transfer").click();
  await ui.field("To").fill("7001");
  await ui.field("Amount").fill("60");
  await ui.submit();
  await held.arrived;
  await ui.button("Go back").click();
  await ui.button("Transfer").click();
  await expect(ui.dialog).toContainText("This is on its way");
  await expect(ui.field("Amount")).toBeDisabled();
  held.lose();
  await expect(ui.dialog).toContainText("No answer came");

  await page.reload();
  await ui.settled();
  await ui.expectAccessible();
  await ui.button("Send again").click();
  await expect(ui.toast).toContainText("Transfer · Account No once: done.");
  await expect(ui.button("Send again")).toHaveCount(0);
  await expect(ui.fact("Balance")).toHaveText("40.00");
});

test("a user who stops waiting is told that the first attempt went through", async ({ ui }) => {
  await account(ui, "stop");
  (await ui.holdAnswer("actions/execute")).lose();
  await ui.button("Deposit").click();
  await ui.field("Amount").fill("1");
  await ui.submit();
  await ui.button("Stop waiting", ui.dialog).click();
  await expect(ui.dialog).toContainText("perhaps by your own earlier attempt");
  await ui.field("Amount").fill("2");
  await ui.submit();
  await expect(ui.dialog).toContainText("Your earlier attempt did go through");
  await ui.button("Go back").click();
  await expect(ui.fact("Balance")).toHaveText("101.00");
});

test("any action shows another user's change, and Escape loses no typing", async ({ page, ui }) => {
  await account(ui, "two");
  await ui.button("Deposit").click();
  await ui.field("Amount").fill("1,000.5");
  await page.keyboard.press("Escape");
  await ui.button("Deposit").click();
  await expect(ui.field("Amount")).toHaveValue("1000.5");
  await ui.act("bank.account.funds.deposit", "two", { amount: "7" });
  await ui.submit();
  await expect(ui.dialog).toContainText("100.00 → 107.00");
  await ui.expectAccessible();
  await ui.button("Go on with what I entered").click();
  await ui.submit();
  await expect(ui.fact("Balance")).toHaveText("1,107.50");
});

test("a refusal names the frozen account, and only a manager is offered to unfreeze it", async ({
  ui,
}) => {
  const pay = async () => {
    await ui.button("Transfer").click();
    await ui.field("To").fill("no COLD");
    await ui.field("Amount").fill("5");
    await ui.submit();
    await expect(ui.dialog).toContainText(
      /Account No cold · Frozen.*The account is frozen or closed/,
    );
  };
  await account(ui, "cold");
  await account(ui, "warm");
  await ui.as("max");
  await ui.act("bank.account.standing.freeze", "cold");
  await ui.as("tess");
  await pay();
  await expect(ui.dialog).not.toContainText("Unfreeze");
  await ui.button("Go back").click();

  await ui.as("max");
  await pay();
  await ui.button("Unfreeze it").click();
  await expect(ui.dialog).toContainText("Account No cold");
  await ui.submit();
  await expect(ui.dialog).toContainText("Balance 95.00");
});

test("an auditor gets the printed second's version, a deleted instance, and a list's caveat", async ({
  page,
  ui,
}) => {
  await ui.act("crm.customer.create", "brief", { name: "Brief" });
  await ui.as("max");
  await ui.go("work/crm.customer/brief");
  await ui.button("Delete").click();
  await expect(ui.dialog).toContainText("Deleting cannot be undone.");
  await expect(ui.button("Go back")).toBeFocused();
  await ui.submit();
  await expect(ui.title).toHaveText("Customer");
  await account(ui, "second");

  await ui.as("audrey");
  const printed = /\d+ \w+ \d{4}, [\d:]{8}/.exec(await ui.section("Timeline").textContent())[0];
  await ui.button("As of…").click();
  const local = new Date(`${printed.replace("Sept", "Sep")} UTC`).toJSON().slice(0, 19);
  await ui.field("As of").fill(local.replace(/:00$/, ""));
  await ui.submit();
  await expect(page.getByText(`As of ${printed}`)).toBeVisible();
  await expect(ui.fact("Balance")).toHaveText("100.00");

  await ui.go("work/crm.customer/brief");
  await expect(ui.title).toHaveText("Brief");
  await expect(page.getByRole("main")).toContainText("DeletedBy max");
  await ui.go("work/bank.account?view=mine");
  await expect(page.getByText("does not apply to auditors")).toBeVisible();
});

test.describe("in German", () => {
  test.use({ locale: "de-DE" });

  test("numbers are read and typed with a comma, and keep every digit", async ({ page, ui }) => {
    await account(ui, "komma", "12345678901234567.89");
    await ui.button("Deposit").click();
    await ui.field("Amount").fill("1.000,1");
    await ui.submit();
    await expect(ui.fact("Balance")).toHaveText("12.345.678.901.235.567,99");
    const read = await page.evaluate(async () => {
      const { readNumber } = await import("./ui/numbers.js");
      return ["1.5", "0.500", "1.500", "1 500,25", ",5", "−2", "1.50,2"].map((each) =>
        readNumber(each),
      );
    });
    expect(read).toEqual(["1.5", "0.500", "1500", "1500.25", "0.5", "-2", "1.50,2"]);
  });
});
