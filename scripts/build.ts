/** Builds dist/, which is what the package ships. */
import { execSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { buildConsole } from "./build-console.ts";

rmSync("dist", { recursive: true, force: true });
execSync("tsc -p tsconfig.build.json", { stdio: "inherit" });
await buildConsole("dist/web");
chmodSync("dist/cli/earlymark.js", 0o755);
