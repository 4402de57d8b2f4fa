import { defineConfig } from "vitest/config";

// Files named *.server.test.ts need Ollama, Redis, PostgreSQL, Chromium or Python; .ci/run provides them.
const servers = "test/**/*.server.test.ts";

export default defineConfig({
  test: {
    // By default one core is left idle, which on a two-core machine doubles the time.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: "unit", include: ["test/**/*.test.ts"], exclude: [servers] } },
      { extends: true, test: { name: "servers", include: [servers], testTimeout: 600_000, hookTimeout: 600_000 } },
    ],
  },
});
