import { Duration, RemovalPolicy } from "aws-cdk-lib";
import * as dynamodb from "aws-cdk-lib/aws-dynamodb";
import * as events from "aws-cdk-lib/aws-events";
import * as s3 from "aws-cdk-lib/aws-s3";
import { Construct } from "constructs";
import { UPLOAD_RETENTION_DAYS } from "../shared/storage/keys.ts";

/** As far back as DynamoDB can restore the table, so that a restored pointer still finds its files. */
const RECOVERY_DAYS = 35;
const ACCESS_LOG_DAYS = 90;
const QUERY_RESULT_DAYS = 7;

/** Where SageMaker puts its own output, in the data bucket. No institution's id starts with an underscore. */
export const SAGEMAKER_PREFIX = "_sagemaker/";

export function privateBucket(scope: Construct, id: string, props: s3.BucketProps): s3.Bucket {
  return new s3.Bucket(scope, id, {
    encryption: s3.BucketEncryption.S3_MANAGED,
    blockPublicAccess: s3.BlockPublicAccess.BLOCK_ALL,
    objectOwnership: s3.ObjectOwnership.BUCKET_OWNER_ENFORCED,
    enforceSSL: true,
    minimumTLSVersion: 1.2,
    removalPolicy: RemovalPolicy.RETAIN,
    ...props,
  });
}

/** Renaming a construct here would replace its resource with an empty one. tests/deployed pins their logical ids. */
export class Storage extends Construct {
  readonly accessLogs: s3.Bucket;
  readonly uploads: s3.Bucket;
  readonly data: s3.Bucket;
  readonly results: s3.Bucket;
  /** Athena's answers. */
  readonly queries: s3.Bucket;
  readonly table: dynamodb.Table;
  readonly bus: events.EventBus;

  constructor(scope: Construct, id: string) {
    super(scope, id);
    this.accessLogs = privateBucket(this, "AccessLogs", {
      lifecycleRules: [{ expiration: Duration.days(ACCESS_LOG_DAYS) }],
    });
    this.uploads = this.versionedBucket("Uploads", 1, [{ expiration: Duration.days(UPLOAD_RETENTION_DAYS) }]);
    this.data = this.versionedBucket("Data", RECOVERY_DAYS, [
      { prefix: SAGEMAKER_PREFIX, expiration: Duration.days(1) },
    ]);
    this.results = this.versionedBucket("Results", 1);
    this.queries = this.versionedBucket("Queries", 1, [{ expiration: Duration.days(QUERY_RESULT_DAYS) }]);

    // The Bucket construct's own switch would deploy a function to make this one call.
    (this.uploads.node.defaultChild as s3.CfnBucket).notificationConfiguration = {
      eventBridgeConfiguration: { eventBridgeEnabled: true },
    };

    this.table = new dynamodb.Table(this, "Table", {
      partitionKey: { name: "pk", type: dynamodb.AttributeType.STRING },
      sortKey: { name: "sk", type: dynamodb.AttributeType.STRING },
      billingMode: dynamodb.BillingMode.PAY_PER_REQUEST,
      encryption: dynamodb.TableEncryption.AWS_MANAGED,
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true, recoveryPeriodInDays: RECOVERY_DAYS },
      deletionProtection: true,
      removalPolicy: RemovalPolicy.RETAIN,
    });
    this.bus = new events.EventBus(this, "Bus");
  }

  /** What `awsPlatform` reads. */
  get environment(): Record<string, string> {
    return {
      UPLOADS_BUCKET: this.uploads.bucketName,
      DATA_BUCKET: this.data.bucketName,
      RESULTS_BUCKET: this.results.bucketName,
      TABLE_NAME: this.table.tableName,
      EVENT_BUS_NAME: this.bus.eventBusName,
    };
  }

  private versionedBucket(id: string, oldVersionDays: number, rules: s3.LifecycleRule[] = []): s3.Bucket {
    const tidying = {
      noncurrentVersionExpiration: Duration.days(oldVersionDays),
      expiredObjectDeleteMarker: true,
      abortIncompleteMultipartUploadAfter: Duration.days(1),
    };
    return privateBucket(this, id, {
      versioned: true,
      lifecycleRules: [tidying, ...rules],
      serverAccessLogsBucket: this.accessLogs,
      serverAccessLogsPrefix: `${id.toLowerCase()}/`,
    });
  }
}
