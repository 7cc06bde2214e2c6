import { Logger } from "@aws-lambda-powertools/logger";
import { injectLambdaContext } from "@aws-lambda-powertools/logger/middleware";
import { handle } from "@hono/aws-lambda";
import middy from "@middy/core";
import { createApi } from "../shared/api/app.ts";
import { callerWithClaims } from "../shared/api/cognito.ts";
import { awsPlatform } from "../shared/platform/aws/platform.ts";

const logger = new Logger({ serviceName: "earlymark-api" });
const platform = awsPlatform(process.env);

const api = createApi({
  platform,
  identify: (context) => callerWithClaims(context.env.requestContext.authorizer?.jwt?.claims),
  onError: (error) => logger.error("A request failed", { error }),
});

export const handler = middy(handle(api)).use(injectLambdaContext(logger));
