// The browser, the database and the jar that the tests run.

import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../../../../", import.meta.url));

export const chromium =
  process.env.DOCKET_TEST_BROWSER ??
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);

export const postgres = process.env.DOCKET_TEST_PG;

/** Makes an empty database on the tests' PostgreSQL. */
export function createDatabase() {
  const name = `console_${randomUUID().replaceAll("-", "")}`;
  const sql = (statement) => execFileSync("psql", ["-qXc", statement, postgres]);
  const { host, username, password } = new URL(postgres);
  sql(`create database ${name}`);
  return {
    url: `jdbc:postgresql://${host}/${name}?user=${username}&password=${password}`,
    drop: () => sql(`drop database ${name} with (force)`),
  };
}

/** Starts a command, and waits for it to print the pattern. No `DOCKET_*` setting is inherited. */
export async function docket(args, pattern, settings = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("DOCKET_"));
  const child = spawn(
    "java",
    ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", "ops/target/docket.jar", ...args],
    { cwd: root, env: { ...Object.fromEntries(inherited), ...settings } },
  );
  const ended = once(child, "close");
  let output = "";
  const printed = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on(
        "data",
        (text) => pattern.test((output += text)) && resolve(pattern.exec(output)[0]),
      );
    }
    ended.then(
      () => reject(new Error(`docket ${args[0]} ended. Is the jar built?\n${output}`)),
      reject,
    );
  });
  return { printed, stop: () => child.kill() && ended };
}
