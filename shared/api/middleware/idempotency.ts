import type { MiddlewareHandler } from "hono";
import { claimAnswer, settleAnswer } from "../../storage/answers.ts";
import { digest } from "../../storage/keys.ts";
import { pseudonymsOf } from "../../storage/pseudonyms.ts";
import { ApiError } from "../problem.ts";
import type { ApiEnv } from "../route.ts";

/** A write sent again with the same `Idempotency-Key` is not done again, and gets the first answer. */
export const idempotency: MiddlewareHandler<ApiEnv> = async (context, next) => {
  const key = context.req.header("idempotency-key");
  // A prediction writes nothing, and must store nothing.
  if (key === undefined || context.req.path === "/v1/predictions") return next();

  const { store, caller } = context.var;
  const id = digest(caller.id, key);
  // A path can hold a student's id, which a plain hash would give away.
  const request = (await pseudonymsOf(store))(digest(context.req.method, context.req.path, await context.req.text()));
  const held = await claimAnswer(store, id, request);
  if (held !== undefined) {
    if (held.request !== request) throw new ApiError(422, "This Idempotency-Key was used for another request.");
    if (held.answer === null) throw new ApiError(409, "The first request with this Idempotency-Key is still running.");
    const { status, type, body } = held.answer;
    return new Response(body || null, { status, headers: { "content-type": type, "idempotent-replayed": "true" } });
  }

  await next();
  const { ok, status, headers } = context.res;
  const answer = ok
    ? { status, type: headers.get("content-type") ?? "", body: await context.res.clone().text() }
    : null;
  await settleAnswer(store, id, request, answer);
};
