import { type App, CfnOutput, Stack } from "aws-cdk-lib";
import { Construct } from "constructs";
import { subscriptions } from "../shared/pipeline/routes.ts";
import { ACCESS } from "./access.ts";
import { Api } from "./api.ts";
import { Console } from "./console.ts";
import { Institution } from "./institution.ts";
import { BatchJobs } from "./jobs/batch.ts";
import type { JobService } from "./jobs/job.ts";
import { SageMakerJobs } from "./jobs/sagemaker.ts";
import { Monitoring } from "./monitoring.ts";
import type { Settings } from "./settings.ts";
import { SignIn, signInOrigin } from "./sign-in.ts";
import { Stage } from "./stage.ts";
import { Storage } from "./storage.ts";

/** It names no account or region and looks nothing up, so it synthesises offline. */
export class EarlymarkStack extends Stack {
  constructor(app: App, settings: Settings, consoleFolder: string) {
    super(app, "Earlymark", { stackName: settings.stackName, description: "Earlymark: early warning for education" });
    const storage = new Storage(this, "Storage");
    const jobs = this.createJobService(storage, settings);

    const pipeline = new Construct(this, "Pipeline");
    const stages = subscriptions("aws").map((subscription) => {
      const stage = new Stage(pipeline, subscription.stage, { subscription, storage, settings });
      if (ACCESS[subscription.stage].jobs) jobs?.connect(stage.handler);
      return stage;
    });

    const site = new Console(this, "Console", storage);
    const signIn = new SignIn(this, "SignIn", { consoleUrl: site.url, institutions: settings.institutions });
    const api = new Api(this, "Api", { storage, signIn, consoleOrigin: site.origin });
    site.publish(consoleFolder, api.http.apiEndpoint, signIn.people.userPoolClientId);
    const { topic } = new Monitoring(this, "Monitoring", { stages, api, storage, alarmEmail: settings.alarmEmail });

    this.output("ApiUrl", api.http.apiEndpoint);
    this.output("ConsoleUrl", site.url);
    this.output("TokenUrl", `${signInOrigin()}/oauth2/token`);
    this.output("UserPoolId", signIn.pool.userPoolId);
    this.output("UploadsBucket", storage.uploads.bucketName);
    this.output("ResultsBucket", storage.results.bucketName);
    this.output("EventBusName", storage.bus.eventBusName);
    this.output("AlarmTopic", topic.topicArn);
    this.output("DeadLetterQueues", stages.map(({ deadLetters }) => deadLetters.queueArn).join(" "));

    for (const [institution, details] of Object.entries(settings.institutions)) {
      const props = { ...details, institution, deployment: settings.stackName, storage, signIn };
      const { dataOfficer, analyst } = new Institution(
        new Construct(this, `Institution ${institution}`),
        "Stack",
        props,
      );
      this.output(`${institution}.DataOfficerRole`, dataOfficer.roleArn);
      this.output(`${institution}.AnalystRole`, analyst.roleArn);
    }
    for (const { institution, name, client } of signIn.systems) {
      this.output(`${institution}.${name}.ClientId`, client.userPoolClientId);
    }
  }

  private createJobService(storage: Storage, { trainer, maxJobs }: Settings): JobService | undefined {
    if (trainer === "batch") return new BatchJobs(this, "Batch", storage, maxJobs);
    if (trainer === "sagemaker") return new SageMakerJobs(this, "SageMaker", storage);
    return undefined;
  }

  /** An output's key can hold only letters and digits, so its description carries the name as people type it. */
  private output(name: string, value: string): void {
    const scope = name.includes(".") ? new Construct(this, name) : this;
    new CfnOutput(scope, scope === this ? name : "Output", { value, description: name });
  }
}
