// A user's program, against the types that are generated for shop.yaml.

import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";

type Same<A, B> =
  (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

/** Compiles only if the value has exactly that type, so neither `any` nor `unknown` passes. */
function typed<Expected>() {
  return <Actual>(value: Actual, ..._: Same<Actual, Expected> extends true ? [] : [never]) => value;
}

async function ok<T>(call: Promise<{ data?: T; error?: components["schemas"]["Failure"] }>) {
  const { data, error } = await call;
  if (data === undefined) {
    throw new Error(error?.error.message);
  }
  return data;
}

function first<T>(items: T[]): T {
  if (items[0] === undefined) {
    throw new Error("The list is empty");
  }
  return items[0];
}

export async function run(baseUrl: string, token: string) {
  const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });
  const pay = "sales.order.payment.pay";
  await ok(
    api.POST("/actions/execute", {
      body: {
        commands: [
          { action: "sales.customer.create", id: "c", payload: { name: "Ann" } },
          { action: "sales.order.create", id: "o1", payload: { customer: "c", units: 1 } },
          { action: "sales.order.create", id: "o2", payload: { customer: "c", units: 2 } },
          { action: "sales.order.create", id: "o3", payload: { customer: "c", units: 3 } },
        ],
      },
    }),
  );

  const record = await ok(
    api.POST("/entities/sales.order/{id}/payment/pay", {
      params: { path: { id: "o1" } },
      body: { amount: "9.50" },
    }),
  );
  const { output } = first(record.results);

  const command = { action: pay, id: "o2", payload: { amount: 4 } } as const;
  const plan = await ok(api.POST("/actions/plan", { body: { commands: [command] } }));
  const planned = first(plan.results);
  const general = await ok(api.POST("/actions/execute", { body: { commands: [command] } }));
  const result = first(general.results);

  const filter: components["schemas"]["Filter"] = { field: "units", op: "gt", value: 1 };
  const page = await ok(
    api.GET("/entities/sales.order/projections/list", {
      params: { query: { status: "paid", gift: false, filter: JSON.stringify(filter) } },
    }),
  );
  const row = first(page.rows);
  const totals = await ok(
    api.GET("/entities/sales.order/projections/totals", { params: { query: { orders: 2 } } }),
  );

  const answer = await ok(
    api.POST("/query", {
      body: {
        entity: "sales.customer",
        projection: "list",
        include: [{ collection: "orders", projection: "list", sort: [{ field: "units" }] }],
      },
    }),
  );
  if (answer.entity !== "sales.customer" || result.action !== pay || planned.action !== pay) {
    throw new Error("The answer is of another kind");
  }
  const customer = first(answer.rows);

  const found = await ok(
    api.GET("/audit/records", { params: { query: { status: "committed", action: pay } } }),
  );
  const verification = await ok(api.POST("/admin/verify"));

  return {
    output: [
      typed<string | null>()(output.paid),
      typed<number | null>()(output.units),
      typed<string | null>()(output.payer),
      typed<(boolean | null)[] | null>()(output.flags),
    ],
    planned: typed<string | null | undefined>()(planned.output.paid),
    result: typed<string | null>()(result.output.paid),
    row: [
      typed<number>()(page.total),
      typed<string>()(row.id),
      typed<string | null>()(row["customer.name"]),
      typed<number | null>()(row.units),
      typed<"open" | "paid" | null>()(row.status),
    ],
    group: typed<"open" | "paid" | null>()(first(totals.rows).status),
    queryRow: typed<string | null | undefined>()(customer.name),
    members: typed<(number | null | undefined)[] | undefined>()(
      customer.orders?.rows.map((order) => order.units),
    ),
    audited: typed<number[]>()(found.records.map((each) => each.commandCount)),
    verified: typed<boolean>()(verification.ok),
  };
}
