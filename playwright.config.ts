import { defineConfig } from "@playwright/test";
import { findBrowser } from "./scripts/browsers.ts";

export default defineConfig({
  testDir: "tests/browser",
  testMatch: "*.spec.ts",
  timeout: 240_000,
  expect: { timeout: 30_000 },
  // The page itself uses every core.
  workers: 1,
  reporter: "list",
  use: { launchOptions: { executablePath: findBrowser("CHROMIUM") }, actionTimeout: 30_000 },
});
