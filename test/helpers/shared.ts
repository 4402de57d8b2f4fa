import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** Published data that other people recorded. It is kept beside the repository, never in it. */
export const dataPath = (relative = "") => fileURLToPath(new URL(`../../../shared/data/${relative}`, import.meta.url));

/** For `test.skipIf(noData)`. */
export const noData = !existsSync(dataPath());
if (noData) console.warn("The published data is not beside this repository, so the tests that read it are skipped.");
