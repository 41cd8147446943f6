// Checks that the catalogue holds just the messages that the console uses. --write makes it so.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { root } from "./machine.js";

const folder = join(root, "adapters/src/main/resources/dev/docket/internal/web/console");
const catalogue = join(folder, "catalogue.json");
const keys = new Set();

for (const file of readdirSync(folder, { recursive: true }).filter((f) => f.endsWith(".js"))) {
  const visit = (node) => {
    if (ts.isCallExpression(node) && node.expression.text === "t") {
      if (!ts.isStringLiteralLike(node.arguments[0])) {
        throw new Error(`${file}: t() takes a literal, and was given ${node.getText()}`);
      }
      keys.add(node.arguments[0].text);
    }
    ts.forEachChild(node, visit);
  };
  const source = readFileSync(join(folder, file), "utf8");
  visit(ts.createSourceFile(file, source, ts.ScriptTarget.Latest, true));
}

const entries = [...keys].sort().map((key) => {
  const [one, other] = key.split("|");
  return [key, other ? { one, other } : key];
});
const expected = `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n`;
if (process.argv.includes("--write")) {
  writeFileSync(catalogue, expected);
} else if (readFileSync(catalogue, "utf8") !== expected) {
  throw new Error("catalogue.json does not match the console's messages. Run npm run format.");
}
