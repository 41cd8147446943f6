// Generates a TypeScript client from a server's OpenAPI document, compiles it and runs it.

import assert from "node:assert/strict";
import { copyFile, mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import openapiTS, { astToString } from "openapi-typescript";
import ts from "typescript";
import { docket, root } from "../console/machine.js";

const sources = join(root, "ops/src/test/client");
const work = join(root, "ops/target/client");

test("a generated client has exact types, and they are those of the answers", async (t) => {
  await rm(work, { recursive: true, force: true });
  await mkdir(work, { recursive: true });
  const data = ["--data", join(work, "data")];
  const server = await docket(
    ["serve", ...data, "--blueprint", join(sources, "shop.yaml"), "--port", "0"],
    /http:\/\/127\.0\.0\.1:\d+(?=\D)/,
  );
  t.after(() => server.stop());
  const roles = "clerk,docket:auditor,docket:admin";
  const { printed: token } = await docket(
    ["token", ...data, "--subject", "cleo", "--tenant", "acme", "--roles", roles],
    /ey\S+(?=\s)/,
  );

  const answer = await fetch(`${server.printed}/openapi.json`, {
    headers: { Authorization: `Bearer ${token}` },
  });
  const types = astToString(await openapiTS(await answer.json(), { defaultNonNullable: false }));
  await writeFile(join(work, "api.ts"), types);
  await copyFile(join(sources, "usage.ts"), join(work, "usage.ts"));

  const program = ts.createProgram([join(work, "usage.ts")], {
    strict: true,
    skipLibCheck: true,
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.NodeNext,
    types: [],
  });
  const errors = ts.getPreEmitDiagnostics(program);
  assert.equal(ts.formatDiagnostics(errors, ts.createCompilerHost({})), "");
  assert.equal(hasAny(program.getSourceFile(join(work, "api.ts"))), false);

  program.emit();
  const { run } = await import(pathToFileURL(join(work, "usage.js")));
  assert.deepEqual(await run(server.printed, token), {
    output: ["9.50", 1, "c", [false]],
    planned: "4.00",
    result: "4.00",
    row: [1, "o2", "Ann", 2, "paid"],
    group: "paid",
    queryRow: "Ann",
    members: [1, 2, 3],
    audited: [1, 1],
    verified: true,
  });
});

function hasAny(node) {
  return node.kind === ts.SyntaxKind.AnyKeyword || Boolean(ts.forEachChild(node, hasAny));
}
