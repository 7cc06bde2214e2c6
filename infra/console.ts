import { Aws, Duration } from "aws-cdk-lib";
import * as cloudfront from "aws-cdk-lib/aws-cloudfront";
import { S3BucketOrigin } from "aws-cdk-lib/aws-cloudfront-origins";
import * as s3 from "aws-cdk-lib/aws-s3";
import { BucketDeployment, CacheControl, Source } from "aws-cdk-lib/aws-s3-deployment";
import { Construct } from "constructs";
import { API_SCOPE, RESOURCE_SERVER } from "../shared/api/cognito.ts";
import { logGroup } from "./handler.ts";
import { excuse } from "./nag.ts";
import { signInOrigin } from "./sign-in.ts";
import { privateBucket, type Storage } from "./storage.ts";

/** The API and the upload bucket name the console in their CORS rules, so this can name only their services. */
function contentSecurityPolicy(): string {
  const services = ["execute-api", "s3"].map((service) => `https://*.${service}.${Aws.REGION}.${Aws.URL_SUFFIX}`);
  return [
    "default-src 'none'",
    "script-src 'self'",
    // Charts and reports carry their own styles.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "font-src 'self'",
    `connect-src 'self' ${signInOrigin()} ${services.join(" ")}`,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}

/** The console's static files. They hold no student data: the browser fetches that from the API. */
export class Console extends Construct {
  readonly origin: string;
  readonly url: string;
  private readonly bucket: s3.Bucket;

  constructor(scope: Construct, id: string, storage: Storage) {
    super(scope, id);
    this.bucket = privateBucket(this, "Files", {
      serverAccessLogsBucket: storage.accessLogs,
      serverAccessLogsPrefix: "console/",
    });
    const responseHeadersPolicy = new cloudfront.ResponseHeadersPolicy(this, "Headers", {
      // The name must be unique across regions.
      responseHeadersPolicyName: `${Aws.STACK_NAME}-${Aws.REGION}`,
      securityHeadersBehavior: {
        contentSecurityPolicy: { contentSecurityPolicy: contentSecurityPolicy(), override: true },
        contentTypeOptions: { override: true },
        frameOptions: { frameOption: cloudfront.HeadersFrameOption.DENY, override: true },
        referrerPolicy: { referrerPolicy: cloudfront.HeadersReferrerPolicy.NO_REFERRER, override: true },
        strictTransportSecurity: { accessControlMaxAge: Duration.days(730), includeSubdomains: true, override: true },
      },
    });
    const originAccessControl = new cloudfront.S3OriginAccessControl(this, "Signing", {
      originAccessControlName: `${Aws.STACK_NAME}-${Aws.REGION}`,
    });
    const distribution = new cloudfront.Distribution(this, "Distribution", {
      defaultRootObject: "index.html",
      defaultBehavior: {
        origin: S3BucketOrigin.withOriginAccessControl(this.bucket, { originAccessControl }),
        viewerProtocolPolicy: cloudfront.ViewerProtocolPolicy.REDIRECT_TO_HTTPS,
        responseHeadersPolicy,
      },
    });
    excuse(distribution, {
      CFR1: "It serves only the console's published code, and advisers may travel.",
      CFR2: "It serves only static files, and a web ACL is billed by the month while idle.",
      CFR3: "Its logs would hold sign-in codes from the address. Requests for data go to the API, which logs them.",
      CFR4: "CloudFront fixes the TLS policy of its own domain. Browsers use TLS 1.2 or later, and no data passes here.",
    });

    this.origin = `https://${distribution.distributionDomainName}`;
    this.url = `${this.origin}/`;
    storage.uploads.addCorsRule({ allowedOrigins: [this.origin], allowedMethods: [s3.HttpMethods.POST] });
  }

  /** Uploads the console with the settings that it reads at start-up. */
  publish(folder: string, apiUrl: string, clientId: string): void {
    const auth = {
      authorizeUrl: `${signInOrigin()}/oauth2/authorize`,
      tokenUrl: `${signInOrigin()}/oauth2/token`,
      logoutUrl: `${signInOrigin()}/logout`,
      clientId,
      scope: `openid ${RESOURCE_SERVER}/${API_SCOPE}`,
    };
    const deployment = new BucketDeployment(this, "Deployment", {
      destinationBucket: this.bucket,
      sources: [Source.asset(folder), Source.jsonData("config.json", { apiUrl, auth })],
      // Every request is revalidated, so a deployment has nothing to invalidate.
      cacheControl: [CacheControl.noCache()],
      memoryLimit: 512,
      logGroup: logGroup(this, "DeploymentLog"),
    });
    excuse(deployment.handlerRole.node.scope!, {
      IAM4: "CDK's own function, which runs only in a deployment, writes its log through the basic execution policy.",
      IAM5: "CDK's own function copies from the asset bucket to the console's bucket, and reaches no other.",
      L1: "CDK chooses this function's runtime.",
    });
  }
}
