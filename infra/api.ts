import { Duration } from "aws-cdk-lib";
import { AccessLogFormat } from "aws-cdk-lib/aws-apigateway";
import * as gateway from "aws-cdk-lib/aws-apigatewayv2";
import { HttpUserPoolAuthorizer } from "aws-cdk-lib/aws-apigatewayv2-authorizers";
import { HttpLambdaIntegration } from "aws-cdk-lib/aws-apigatewayv2-integrations";
import { Construct } from "constructs";
import { API_SCOPE, RESOURCE_SERVER } from "../shared/api/cognito.ts";
import { Handler, logGroup } from "./handler.ts";
import type { SignIn } from "./sign-in.ts";
import type { Storage } from "./storage.ts";

/** Not ANY: that would send a browser's preflight, which carries no token, to the authoriser. */
const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"] as const;

/** Requests a second, over all callers. It bounds the bill, and the concurrency that the API can take from the stages. */
const THROTTLE = { rateLimit: 100, burstLimit: 200 };

/** No path, because a path can hold a student's id. */
const ACCESS_LOG = {
  requestId: "$context.requestId",
  time: "$context.requestTime",
  caller: "$context.authorizer.claims.sub",
  address: "$context.identity.sourceIp",
  method: "$context.httpMethod",
  status: "$context.status",
  milliseconds: "$context.responseLatency",
  refusal: "$context.authorizer.error",
};

export type ApiProps = { storage: Storage; signIn: SignIn; consoleOrigin: string };

export class Api extends Construct {
  readonly http: gateway.HttpApi;
  readonly handler: Handler;

  constructor(scope: Construct, id: string, { storage, signIn, consoleOrigin }: ApiProps) {
    super(scope, id);
    this.handler = new Handler(this, "Handler", { name: "api", storage, timeoutSeconds: 28, memoryMb: 1769 });

    this.http = new gateway.HttpApi(this, "Http", {
      apiName: "Earlymark",
      createDefaultStage: false,
      corsPreflight: {
        allowOrigins: [consoleOrigin],
        allowMethods: METHODS.map((method) => gateway.CorsHttpMethod[method]),
        allowHeaders: ["authorization", "content-type", "idempotency-key", "if-none-match"],
        exposeHeaders: ["content-disposition", "etag", "retry-after"],
        maxAge: Duration.hours(1),
      },
    });
    this.http.addStage("Stage", {
      stageName: "$default",
      autoDeploy: true,
      throttle: THROTTLE,
      accessLogSettings: {
        destination: new gateway.LogGroupLogDestination(logGroup(this, "AccessLog")),
        format: AccessLogFormat.custom(JSON.stringify(ACCESS_LOG)),
      },
    });
    this.http.addRoutes({
      path: "/v1/{proxy+}",
      methods: METHODS.map((method) => gateway.HttpMethod[method]),
      integration: new HttpLambdaIntegration("Function", this.handler.function),
      authorizer: new HttpUserPoolAuthorizer("Cognito", signIn.pool, {
        userPoolClients: [signIn.people, ...signIn.systems.map(({ client }) => client)],
      }),
      // A route with no scope would admit ID tokens too.
      authorizationScopes: [`${RESOURCE_SERVER}/${API_SCOPE}`],
    });
  }
}
