import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    root: fileURLToPath(new URL("../..", import.meta.url)),
    globalSetup: ["test/clients/support/isolation.ts", "test/support/build.ts"],
    // Not *.test.ts, which `npm test` runs.
    include: ["test/clients/*.scene.ts"],
    // A client gives up on a hook that is slow, so none competes with another for the machine.
    maxWorkers: 1,
    testTimeout: 300_000,
    reporters: "verbose",
  },
});
