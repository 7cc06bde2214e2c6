import { App, Validations } from "aws-cdk-lib";
import { AwsSolutionsChecks } from "cdk-nag";
import { readSettings } from "./settings.ts";
import { EarlymarkStack } from "./stack.ts";

const app = new App();
const settings = readSettings(app);
new EarlymarkStack(app, settings);
Validations.of(app).addPlugins(new AwsSolutionsChecks(app, { writeSuppressionsToCloudFormation: true }));
