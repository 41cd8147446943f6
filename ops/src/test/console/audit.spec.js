import { expect, MARKUP, test, useDemo } from "./harness.js";

useDemo("ledger");

const TRANSFER = "bank.account.funds.transfer";
const roles = ["teller"];

/** Deploys a change to the program in force, and comes back as the teller. */
async function deploy(ui, change) {
  const rpc = (method, params) => ui.post("deployment", { jsonrpc: "2.0", id: 1, method, params });
  await ui.as("otto");
  const { blueprint } = (await rpc("get", {})).result;
  change(blueprint);
  expect((await rpc("apply", { blueprint, idempotencyKey: crypto.randomUUID() })).error).toBe(
    undefined,
  );
  await ui.as("tess");
}

/** Sends a request that may be refused, as the signed-in user or with the given token. */
async function send(ui, route, data, token) {
  token ??= await ui.token();
  const answer = await ui.page.request.post(new URL(`../${route}`, ui.page.url()).href, {
    data,
    headers: { Authorization: `Bearer ${token}` },
  });
  return answer.json();
}

async function expectFitsAPhone(ui) {
  await ui.page.setViewportSize({ width: 360, height: 740 });
  await ui.expectNoSidewaysScrolling();
  await ui.expectAccessible();
}

test("a what-if report is for the values on screen, and outlasts Back", async ({ page, ui }) => {
  await ui.as("audrey");
  await ui.go("replay");
  await page.getByLabel("Teller limit").fill("lots");
  await ui.button("Show what would differ").click();
  await expect(page.getByLabel("Teller limit")).toHaveAttribute("aria-invalid", "true");
  await expect(page.getByLabel("Max open accounts")).not.toHaveAttribute("aria-invalid");

  await page.getByLabel("Teller limit").fill("1");
  const held = await ui.holdAnswer("audit/replay");
  await ui.button("Show what would differ").click();
  await held.arrived;
  await page.getByLabel("Teller limit").fill("6,000");
  await ui.button("Show what would differ").click();
  await expect(ui.section("Report")).toContainText("10,000 → 6,000");
  held.lose();
  await expect(ui.fact("Different")).toHaveText("1");
  await expect(ui.section("What is responsible").locator("tbody")).toHaveText("Teller limit1");

  await ui.link("Transfer").click();
  await expect(ui.section("What was asked")).toContainText("6,200.00");
  await page.goBack();
  await expect(ui.fact("Different")).toHaveText("1");
  await expectFitsAPhone(ui);
  await page.getByLabel("Teller limit").fill("7000");
  await expect(ui.section("Report")).toHaveCount(0);
  await page.reload();
  await expect(page.getByLabel("Teller limit")).toHaveValue("7000");
});

test("what-if notices a deployment, and does not blame the proposal for it", async ({
  page,
  ui,
}) => {
  await ui.as("otto");
  const admin = await ui.token();
  const rpc = (method, params) =>
    send(ui, "deployment", { jsonrpc: "2.0", id: 1, method, params }, admin);
  await ui.as("audrey");
  await ui.go("replay");
  await page.getByLabel("Teller limit").fill("6000");
  const { blueprint } = (await rpc("get", {})).result;
  blueprint.config.maxOpenAccounts.value = 2;
  await rpc("apply", { blueprint, idempotencyKey: "two" });

  await ui.button("Show what would differ").click();
  await ui.button("Load its settings, and keep my changes").click();
  await expect(page.getByLabel("Max open accounts")).toHaveValue("2");
  await ui.button("Show what would differ").click();
  await expect(ui.fact("Different")).toHaveText("1");
  await expect(ui.section("What is responsible").locator("tbody")).toHaveText("Teller limit1");
  await expect(ui.section("Records that already differ")).toContainText("limit of open accounts");
});

test("a refused record shows what was asked, and a claimed cause as a claim", async ({
  page,
  ui,
}) => {
  const cause = await ui.act("crm.customer.update", "bob", { name: "Bob L." });
  const { recordId } = await send(ui, "actions/execute", {
    commands: [
      { action: "crm.customer.update", id: "bob", payload: { name: MARKUP } },
      { action: TRANSFER, id: "b1", payload: { to: "a1", amount: "9000.50" } },
    ],
    lineage: { causationId: cause.recordId },
  });
  const asked = ui.section("What was asked").locator(".command");
  await ui.go(`records/${recordId}`);
  await expect(asked.last()).toHaveText(
    "2. Transfer · Account 2001RefusedToAccount 1001Amount9,000.50",
  );
  await ui.as("audrey");
  await ui.go(`records/${recordId}`);
  await expect(asked.first()).toContainText(`Not carried outFull name${MARKUP}`);
  await expect(page.locator(".notice.bad")).toHaveText(/Account 2001.*not hold enough money/);
  await expect(ui.section("Causes and consequences")).toContainText("Claimed cause");
  await expect(ui.fact("Causation id")).toContainText("not checked");
  await expectFitsAPhone(ui);
});

test("each attempt of a resumed record has its own code", async ({ ui }) => {
  const request = {
    commands: [
      { action: "bank.account.funds.deposit", id: "g3", payload: { amount: "1" } },
      { action: TRANSFER, id: "g3", payload: { to: "f1", amount: "300" } },
    ],
    atomicity: "command",
    idempotencyKey: "resumed",
  };
  const { recordId } = await send(ui, "actions/execute", request);
  await ui.as("max");
  await ui.act("bank.account.standing.unfreeze", "f1");
  await ui.as("tess");
  await send(ui, "actions/execute", { ...request, resume: true });
  await ui.go(`records/${recordId}`);
  await expect(ui.section("Checks of attempt 1")).toContainText("gave NOT_OPEN");
  await expect(ui.section("Checks of attempt 2")).toContainText("gave INSUFFICIENT_FUNDS");
  await expect(ui.section("What was asked").locator(".badge")).toHaveText(["Committed", "Refused"]);
});

test("a search takes a title and a printed second, and offers what nearly matches", async ({
  page,
  ui,
}) => {
  const search = page.getByRole("search");
  await ui.as("audrey");
  await ui.go("records");
  await ui.field("Entity", search).selectOption("Account");
  await ui.field("Instance", search).fill("4001");
  await ui.field("Actor", search).fill(" Ma ");
  await expect(ui.link("Search without “Actor”")).toBeVisible();
  await expectFitsAPhone(ui);
  await ui.link("Did you mean “max”?").click();
  await expect(ui.rows).toHaveText([/^TransferAccount 4001maxCommitted/]);

  const printed = await ui.column(5).textContent();
  const local = new Date(`${printed.replace("Sept", "Sep")} UTC`).toJSON().slice(0, 19);
  const found = page.waitForResponse(/audit\/records.*to=/);
  await ui.field("Until", search).fill(local.replace(/:00$/, ""));
  expect((await (await found).json()).records).toHaveLength(1);
});

test("records and a timeline keep their page over Back", async ({ page, ui }) => {
  for (let count = 0; count < 26; count++) {
    await ui.act("bank.account.funds.deposit", "c2", { amount: "1" });
  }
  await ui.as("audrey");
  for (const place of ["records?entity=bank.account&id=c2", "work/bank.account/c2"]) {
    await ui.go(place);
    await ui.button("Next").click();
    await ui.link("Create").click();
    await expect(ui.title).toHaveText("Create");
    await page.goBack();
    await expect(ui.link("Create")).toBeVisible();
  }
});

test("evidence is found again, and an entity with no list keeps its links through renames", async ({
  page,
  ui,
}) => {
  const create = { roles, evidence: { signedCopy: {} } };
  const facets = { identity: { fields: { dueOn: { type: "date" } }, actions: { create } } };
  await deploy(ui, ({ modules }) => (modules.desk = { entities: { memo: { facets } } }));
  const signedCopy = { mediaType: "text/plain", base64: btoa(MARKUP) };
  const command = { action: "desk.memo.create", payload: { dueOn: "2030-02-01" } };
  const { recordId } = await ui.post("actions/execute", {
    commands: [
      { ...command, id: "m1", evidence: { signedCopy } },
      { ...command, id: "m2", evidence: { signedCopy: { ...signedCopy, base64: btoa("other") } } },
    ],
  });
  await ui.link("My requests").click();
  await ui.button("Signed copy").first().click();
  await expect(ui.dialog.locator("pre")).toHaveText(MARKUP);
  await page.keyboard.press("Escape");

  const rename = (from, to) =>
    deploy(ui, ({ modules }) => (modules.desk.entities = { [to]: { facets, renamedFrom: from } }));
  await rename("memo", "note");
  await rename("note", "letter");
  await ui.as("audrey");
  await ui.go("records?entity=desk.memo&id=m1");
  await expect(ui.link("Create and 1 more")).toHaveAttribute("href", `#/records/${recordId}`);
  await ui.link("Memo m1").click();
  await expect(ui.title).toHaveText("Letter");
  await expect(ui.section("Timeline")).toContainText("Due on1 Feb 2030");
  await expect(ui.link("View version 1")).toHaveCount(0);
  await ui.button("Signed copy").click();
  await expect(ui.dialog.locator("pre")).toHaveText(MARKUP);
});

test("a lifecycle shows formulas, deletes and other facets' actions, with whole labels", async ({
  ui,
}) => {
  const long = "Send it back to its author for another round of corrections";
  const choices = ["draft", "inReview", "old", "done"];
  const facets = {
    identity: { fields: {}, actions: { create: { roles }, delete: { roles, from: ["draft"] } } },
    review: {
      fields: { state: { type: "enum", choices, default: "draft" } },
      lifecycle: "state",
      actions: {
        submit: { roles, from: ["draft"], to: "inReview" },
        back: { roles, label: long, from: ["inReview"], to: "draft" },
        vote: {
          roles,
          from: ["inReview"],
          set: { state: "self.version > 3 ? 'done' : self.state" },
        },
      },
    },
    mail: { actions: { remind: { roles, from: ["inReview"] } } },
  };
  await deploy(ui, ({ modules }) => (modules.press = { entities: { article: { facets } } }));
  await ui.go("program?entity=press.article");
  const drawing = ui.section("Article: State");
  await expect(drawing.locator(".node")).toHaveText([
    "Draftat first",
    "In review↻ Remind",
    "Oldno action leads here",
    "Done",
    "Deleted",
  ]);
  expect((await drawing.locator("text").allTextContents()).join(" ")).toContain(long);
  await expect(drawing.locator(".edge.dashed")).toHaveCount(1);
  await drawing.getByText("As a table").click();
  await expect(drawing).toContainText("VoteIn reviewDone, depending on values");
  await expectFitsAPhone(ui);
});
