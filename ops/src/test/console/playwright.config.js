import { defineConfig } from "@playwright/test";
import { chromium } from "./machine.js";

// Each file runs on one database. DOCKET_TEST_CONSOLE_DB=h2 or postgresql puts them all on that one.
const ON_POSTGRESQL = /(commerce|operate|quote-to-erasure|shipping)\.spec/;
const only = process.env.DOCKET_TEST_CONSOLE_DB;
const project = (name, files) => ({ name, use: { database: name }, ...files });

export default defineConfig({
  outputDir: "../../../target/console",
  reporter: "list",
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000,
  expect: { timeout: 15_000 },
  projects: only
    ? [project(only)]
    : [
        project("h2", { testIgnore: ON_POSTGRESQL }),
        project("postgresql", { testMatch: ON_POSTGRESQL }),
      ],
  use: {
    actionTimeout: 15_000,
    locale: "en-GB",
    timezoneId: "Europe/Berlin",
    screenshot: "only-on-failure",
    launchOptions: { executablePath: chromium, args: ["--disable-gpu", "--disable-quic"] },
  },
});
