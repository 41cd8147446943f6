import { expect, test, useDemo } from "./harness.js";

useDemo("clinic");

test("a list input takes rows, and a fault is found in the row that has it", async ({ ui }) => {
  const row = (number) => ui.dialog.getByRole("group", { name: `Items ${number}` });
  await ui.go("work/billing.invoice");
  await ui.button("Create").click();
  await ui.pick("Patient", "quinn", "Quinn Adeyemi");
  await ui.field("Description", row(1)).fill("Dropped");
  await ui.button("Add to Items").click();
  await ui.field("Description", row(2)).fill("Vaccine");
  await ui.field("Unit price", row(2)).fill("10");
  await ui.button("Add to Items").click();
  await expect(ui.field("Description", row(3))).toBeFocused();
  await ui.field("Description", row(3)).fill("Plaster");
  await ui.field("Unit price", row(3)).fill("0.50");
  await ui.field("Quantity", row(3)).fill("0");
  await ui.field("Taxed", row(3)).selectOption("No");
  await ui.button("Remove Items 1").click();
  await ui.submit();
  await expect(ui.field("Quantity", row(2))).toBeFocused();
  await ui.expectAccessible();

  await ui.field("Quantity", row(2)).fill("4");
  await ui.submit();
  await expect(ui.fact("Total")).toHaveText("13.90");
  await expect(ui.section("Lines").locator(".row-link")).toHaveCount(2);
});

test("a time is entered and shown in the browser's zone", async ({ ui }) => {
  await ui.go("work/people.patient/quinn");
  const { rows } = await ui.post("query", {
    entity: "scheduling.appointment",
    projection: "calendar",
  });
  const day = rows[0].startsAt.slice(0, 10);
  await ui.button("Hold a time").click();
  await ui.pick("Practitioner", "noor", "Dr Noor Aziz");
  await ui.field("Starts at").fill(`${day}T14:45`);
  await ui.button("Choose another time").click();
  await expect(ui.field("Starts at")).toBeFocused();
  await ui.field("Starts at").fill(`${day}T15:00`);
  await ui.submit();
  await expect(ui.section("Appointments")).toContainText(/15:00.*15:30.*Held/);
});

test("a patient picks herself by name", async ({ ui }) => {
  await ui.as("pia");
  await ui.go("work/scheduling.appointment");
  await ui.button("Hold a time").click();
  await ui.field("Patient").click();
  await expect(ui.dialog.getByRole("option")).toHaveCount(1);
});

test("a remedy that names a person gives a note to pass on", async ({ ui }) => {
  await ui.as("abe");
  await ui.go("work/scheduling.refund");
  await ui.button("Request a refund").click();
  await ui.pick("Appointment", "quinn", /09:30.*Quinn/);
  await ui.field("Amount").fill("5");
  await ui.submit();
  await ui.button("Ask a colleague").first().click();
  await expect(ui.page.getByLabel("A note to pass on")).toHaveValue(/SECOND_PERSON_NEEDED/);
});

test("the program is drawn with no text on another, or on a box that is not its own", async ({
  page,
  ui,
}) => {
  await ui.go("program");
  await expect(ui.section("Entities").locator(".node")).toHaveCount(6);
  await expect(ui.section("Appointment: Status").locator(".node")).toHaveCount(6);
  const overlapping = await page.evaluate(() => {
    const shapes = [...document.querySelectorAll(".node, .backing")];
    const meet = (a, b) =>
      a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return shapes
      .filter((one) =>
        shapes.some(
          (other) =>
            one !== other && meet(one.getBoundingClientRect(), other.getBoundingClientRect()),
        ),
      )
      .map((shape) => shape.textContent);
  });
  expect(overlapping).toEqual([]);
  await ui.expectAccessible();
});

test("no page scrolls sideways on a phone", async ({ page, ui }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await ui.button("Menu").click();
  await ui.link("Invoice").click();
  await ui.button("Create").click();
  await expect(ui.dialog).toContainText("Still needed");
  await ui.expectNoSidewaysScrolling();
  await page.keyboard.press("Escape");

  await ui.as("audrey");
  for (const place of [
    "work/billing.invoice/i1",
    "replay",
    "program",
    "program?entity=billing.invoice",
    "deployments",
    "clusters/month-end",
    "effects?status=pending",
    "records?status=denied",
  ]) {
    await ui.go(place);
    await ui.expectNoSidewaysScrolling();
  }
  await ui.link("Hold a time").last().click();
  await expect(page.locator(".check.failed")).toBeVisible();
  await ui.expectNoSidewaysScrolling();
});

test("a link to a renamed module's entity still leads to it", async ({ ui }) => {
  await ui.go("work/calendar.appointment");
  await expect(ui.title).toHaveText("Appointment");
});

test("an auditor's report on a patient is empty after an erasure", async ({ ui }) => {
  const send = (action, payload) =>
    ui.post("actions/execute", { commands: [{ action, id: "gone", payload }] });
  await send("people.patient.create", { name: "<b>Gina</b>" });
  await ui.as("audrey");
  await ui.go("work/people.patient/gone");
  await ui.button("Show the report").click();
  await expect(ui.section("Personal data")).toContainText("<b>Gina</b>");
  await ui.expectAccessible();

  await ui.as("rita");
  await send("people.patient.erase", {});
  await ui.as("audrey");
  await ui.button("Show the report").click();
  await expect(ui.section("Personal data")).toContainText("No personal values are held");
});
