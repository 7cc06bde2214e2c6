import { defineConfig } from "vitest/config";

if (Number.parseInt(process.versions.node, 10) < 24) {
  throw new Error(`The tests need Node 24, not ${process.version}. Run them with "npm test", which supplies it.`);
}

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    maxWorkers: "100%",
    // No test is timed, so these only end one that hangs.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    // Whatever a test forgets to configure must still end on this machine.
    env: {
      AWS_EC2_METADATA_DISABLED: "true",
      AWS_ACCESS_KEY_ID: "test",
      AWS_SECRET_ACCESS_KEY: "test",
      AWS_REGION: "us-east-1",
      AWS_ENDPOINT_URL: "http://127.0.0.1:9",
      CDK_DISABLE_CLI_TELEMETRY: "true",
    },
    // Node loads the source itself, as it does in worker threads; Vite's import wrappers slow the numeric loops.
    experimental: { viteModuleRunner: false, nodeLoader: false },
  },
});
