import { rmSync } from "node:fs";
import { join } from "node:path";
import { App, Validations } from "aws-cdk-lib";
import { AwsSolutionsChecks } from "cdk-nag";
import { buildConsole } from "../scripts/build-console.ts";
import { readSettings } from "./settings.ts";
import { EarlymarkStack } from "./stack.ts";

const app = new App();
const settings = readSettings(app);

const consoleFolder = join(app.outdir, "console");
rmSync(consoleFolder, { recursive: true, force: true });
await buildConsole(consoleFolder);

new EarlymarkStack(app, settings, consoleFolder);
Validations.of(app).addPlugins(new AwsSolutionsChecks(app, { writeSuppressionsToCloudFormation: true }));
