// The browser and the jar that the tests run.

import { spawn } from "node:child_process";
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

/** Starts a command, and waits for it to print the pattern. No `DOCKET_*` setting is inherited. */
export async function docket(args, pattern, settings = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("DOCKET_"));
  const child = spawn(
    "java",
    ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", "ops/target/docket.jar", ...args],
    { cwd: root, env: { ...Object.fromEntries(inherited), ...settings } },
  );
  const ended = once(child, "exit");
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
