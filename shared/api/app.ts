import { OpenAPIHono, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { InputError } from "../domain/errors.ts";
import type { Platform } from "../platform/ports.ts";
import { requireFormat } from "../storage/format.ts";
import { MissingFileError } from "../storage/objects.ts";
import { type Store, storeOf } from "../storage/store.ts";
import type { Identity } from "./access.ts";
import { createCache } from "./cache.ts";
import { finishAnswer } from "./middleware/answer.ts";
import { idempotency } from "./middleware/idempotency.ts";
import { DEFAULT_RATES, type Rates, rateLimit } from "./middleware/rate-limit.ts";
import { ApiError, problemResponse } from "./problem.ts";
import type { Api, ApiEnv } from "./route.ts";
import { accessRoutes } from "./routes/access.ts";
import { changeRoutes } from "./routes/changes.ts";
import { contactRoutes } from "./routes/contacts.ts";
import { erasureRoutes } from "./routes/erasure.ts";
import { followUpRoutes } from "./routes/follow-ups.ts";
import { keyRoutes } from "./routes/keys.ts";
import { markRoutes } from "./routes/marks.ts";
import { modelRoutes } from "./routes/models.ts";
import { moverRoutes } from "./routes/movers.ts";
import { offeringRoutes } from "./routes/offerings.ts";
import { openApiRoutes } from "./routes/openapi.ts";
import { predictionRoutes } from "./routes/predictions.ts";
import { studentRoutes } from "./routes/students.ts";
import { studyRoutes } from "./routes/studies.ts";
import { uploadRoutes } from "./routes/uploads.ts";

/** Under Lambda's 6 MB, so that both runtimes refuse the same requests. */
const MAX_BODY_MB = 4;
const ISSUES_SHOWN = 5;

const ROUTES = [
  uploadRoutes,
  offeringRoutes,
  changeRoutes,
  studentRoutes,
  markRoutes,
  moverRoutes,
  contactRoutes,
  followUpRoutes,
  predictionRoutes,
  modelRoutes,
  studyRoutes,
  erasureRoutes,
  accessRoutes,
  openApiRoutes,
];

export type ApiOptions = {
  platform: Platform;
  /** Undefined refuses the request. */
  identify(context: Context): Identity | undefined | Promise<Identity | undefined>;
  onError(error: Error): void;
  /** Whether callers hold bearer keys, which the API can then list and revoke. */
  hasKeys?: boolean;
  rates?: Rates;
};

export function createApi({ platform, identify, onError, hasKeys, rates = DEFAULT_RATES }: ApiOptions): Api {
  const api = new OpenAPIHono<ApiEnv>({
    defaultHook(result) {
      if (!result.success)
        throw new ApiError(400, z.prettifyError({ issues: result.error.issues.slice(0, ISSUES_SHOWN) }));
    },
  });
  const cache = createCache();
  const stores = new Map<string, Store>();

  api.use(async (context, next) => {
    const caller = await identify(context);
    if (caller === undefined) throw new ApiError(401, "Send a valid credential as `Authorization: Bearer <key>`.");
    if (!stores.has(caller.institution)) {
      await requireFormat(platform.table);
      stores.set(caller.institution, storeOf(platform, caller.institution));
    }
    context.set("store", stores.get(caller.institution)!);
    context.set("caller", caller);
    context.set("cache", cache);
    await next();
  });
  api.use(rateLimit(rates), finishAnswer);
  const tooLarge = (): Response => problemResponse(413, `The body may be at most ${MAX_BODY_MB} MB.`);
  api.on(["POST", "PUT", "DELETE"], "*", bodyLimit({ maxSize: MAX_BODY_MB * 2 ** 20, onError: tooLarge }), idempotency);

  for (const addRoutes of hasKeys ? [...ROUTES, keyRoutes] : ROUTES) addRoutes(api);

  api.notFound(() => problemResponse(404, "There is no such route. GET /v1/openapi.json lists them."));
  const reread = new WeakSet<Request>();
  api.onError((error, { req: { raw: request }, env }) => {
    // An erasure can replace a file between a read of its pointer and of the file. The pointer has moved by then.
    if (error instanceof MissingFileError && request.method === "GET" && !reread.has(request)) {
      reread.add(request);
      return api.fetch(request, env);
    }
    if (error instanceof ApiError || error instanceof HTTPException)
      return problemResponse(error.status, error.message);
    if (error instanceof InputError) return problemResponse(400, error.message);
    onError(error);
    return problemResponse(500, "The request failed on the server, whose log has the cause.");
  });
  return api;
}
