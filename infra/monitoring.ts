import { Aws, Duration } from "aws-cdk-lib";
import * as cloudwatch from "aws-cdk-lib/aws-cloudwatch";
import { SnsAction } from "aws-cdk-lib/aws-cloudwatch-actions";
import * as iam from "aws-cdk-lib/aws-iam";
import { Topic } from "aws-cdk-lib/aws-sns";
import { EmailSubscription } from "aws-cdk-lib/aws-sns-subscriptions";
import { Construct } from "constructs";
import type { Api } from "./api.ts";
import type { Stage } from "./stage.ts";
import type { Storage } from "./storage.ts";

export type MonitoringProps = { stages: Stage[]; api: Api; storage: Storage; alarmEmail: string | undefined };

/** An alarm for each stage's dead letters and one for the API's failures, and a dashboard. */
export class Monitoring extends Construct {
  readonly topic: Topic;

  constructor(scope: Construct, id: string, { stages, api, storage, alarmEmail }: MonitoringProps) {
    super(scope, id);
    // CloudWatch cannot publish under the AWS-managed key, and an alarm says nothing of any student.
    this.topic = new Topic(this, "Alarms", { enforceSSL: true });
    // The TLS rule replaces a topic's default policy, which is what lets an alarm publish.
    this.topic.addToResourcePolicy(
      new iam.PolicyStatement({
        principals: [new iam.ServicePrincipal("cloudwatch.amazonaws.com")],
        actions: ["sns:Publish"],
        resources: [this.topic.topicArn],
        conditions: { StringEquals: { "aws:SourceAccount": Aws.ACCOUNT_ID } },
      }),
    );
    if (alarmEmail) this.topic.addSubscription(new EmailSubscription(alarmEmail));

    const alarms = [
      ...stages.map((stage) =>
        this.alarm(
          stage,
          stage.deadLetters.metricApproximateNumberOfMessagesVisible(),
          `The ${stage.node.id} stage gave up on a message. "earlymark status" has the cause.`,
        ),
      ),
      this.alarm(api, api.http.metricServerError(), "The API failed a request. Its function's log has the cause."),
    ];

    const graph = (title: string, left: cloudwatch.IMetric[]): cloudwatch.IWidget =>
      new cloudwatch.GraphWidget({ title, left, width: 8 });
    const byStage = (title: string, metricOf: (stage: Stage) => cloudwatch.Metric): cloudwatch.IWidget =>
      graph(
        title,
        stages.map((stage) => metricOf(stage).with({ label: stage.node.id })),
      );
    // A dashboard is free only up to 50 metrics.
    new cloudwatch.Dashboard(this, "Dashboard", {
      dashboardName: `${Aws.STACK_NAME}-${Aws.REGION}`,
      defaultInterval: Duration.days(7),
      widgets: [
        [new cloudwatch.AlarmStatusWidget({ title: "Alarms", alarms, width: 24 })],
        [
          byStage("Messages handled", ({ queue }) => queue.metricNumberOfMessagesDeleted()),
          byStage("Longest wait", ({ queue }) => queue.metricApproximateAgeOfOldestMessage()),
          byStage("Longest run", ({ handler }) => handler.function.metricDuration({ statistic: "Maximum" })),
        ],
        [
          graph("API requests", [
            api.http.metricCount({ statistic: "Sum" }),
            api.http.metricClientError(),
            api.http.metricServerError(),
          ]),
          graph("API latency, 95th percentile", [api.http.metricLatency({ statistic: "p95" })]),
          graph("Table units", [
            storage.table.metricConsumedReadCapacityUnits(),
            storage.table.metricConsumedWriteCapacityUnits(),
          ]),
        ],
      ],
    });
  }

  private alarm(scope: Construct, metric: cloudwatch.Metric, alarmDescription: string): cloudwatch.Alarm {
    const alarm = metric.createAlarm(scope, "Alarm", {
      alarmDescription,
      threshold: 1,
      evaluationPeriods: 1,
      treatMissingData: cloudwatch.TreatMissingData.NOT_BREACHING,
    });
    alarm.addAlarmAction(new SnsAction(this.topic));
    return alarm;
  }
}
