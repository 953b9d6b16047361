import { existsSync } from "node:fs";
import { join } from "node:path";

const dataDirectory = join(import.meta.dirname, "../../../shared/data");

export const hasSharedData = existsSync(dataDirectory);
if (!hasSharedData) {
  if (process.env.CI) throw new Error("CI requires the reference data in ../shared/data");
  console.warn("Skipped the tests on real data: ../shared/data is missing");
}

export const getSharedDataPath = (path) => join(dataDirectory, path);
