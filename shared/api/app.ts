import { OpenAPIHono, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { InputError } from "../domain/errors.ts";
import type { Platform } from "../platform/ports.ts";
import { storeOf } from "../storage/store.ts";
import type { Caller } from "./access.ts";
import { ApiError, problemResponse } from "./problem.ts";
import type { Api, ApiEnv } from "./route.ts";
import { modelRoutes } from "./routes/models.ts";
import { offeringRoutes } from "./routes/offerings.ts";
import { predictionRoutes } from "./routes/predictions.ts";
import { studentRoutes } from "./routes/students.ts";
import { uploadRoutes } from "./routes/uploads.ts";

/** Under Lambda's 6 MB, so that both runtimes refuse the same requests. */
const MAX_BODY_MB = 4;
const ISSUES_SHOWN = 5;

export type ApiOptions = {
  platform: Platform;
  /** Undefined refuses the request. */
  identify(context: Context): Caller | undefined | Promise<Caller | undefined>;
  onError(error: Error): void;
};

export function createApi({ platform, identify, onError }: ApiOptions): Api {
  const api = new OpenAPIHono<ApiEnv>({
    defaultHook(result) {
      if (!result.success)
        throw new ApiError(400, z.prettifyError({ issues: result.error.issues.slice(0, ISSUES_SHOWN) }));
    },
  });

  api.use(async (context, next) => {
    const caller = await identify(context);
    if (caller === undefined) throw new ApiError(401, "Send a valid credential as `Authorization: Bearer <key>`.");
    context.set("store", storeOf(platform, caller.institution));
    context.set("role", caller.role);
    context.header("cache-control", "no-store");
    await next();
  });
  api.post(
    "*",
    bodyLimit({
      maxSize: MAX_BODY_MB * 2 ** 20,
      onError: () => problemResponse(413, `The body may be at most ${MAX_BODY_MB} MB.`),
    }),
  );

  for (const addRoutes of [uploadRoutes, offeringRoutes, studentRoutes, predictionRoutes, modelRoutes]) addRoutes(api);
  api.openAPIRegistry.registerComponent("securitySchemes", "bearer", { type: "http", scheme: "bearer" });
  api.doc31("/v1/openapi.json", {
    openapi: "3.1.0",
    info: { title: "Earlymark", version: "1" },
    security: [{ bearer: [] }],
  });

  api.notFound(() => problemResponse(404, "There is no such route. GET /v1/openapi.json lists them."));
  api.onError((error) => {
    if (error instanceof ApiError || error instanceof HTTPException)
      return problemResponse(error.status, error.message);
    if (error instanceof InputError) return problemResponse(400, error.message);
    onError(error);
    return problemResponse(500, "The request failed on the server, whose log has the cause.");
  });
  return api;
}
