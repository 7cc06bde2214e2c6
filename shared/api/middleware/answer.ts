import { hash } from "node:crypto";
import { unescape as decodePercents } from "node:querystring";
import type { Context, MiddlewareHandler, TypedResponse } from "hono";
import { routePath } from "hono/route";
import { logAccess } from "../../storage/access-log.ts";
import type { ApiEnv } from "../route.ts";

/** Inside a JSON string every quote is escaped, so this matches only a real field. */
const STUDENT_FIELD = /"student_id":("(?:[^"\\]|\\.)*")/g;
const STUDENT_ROUTE = "/v1/students/:id";

/**
 * Logs each successful answer and gives it an ETag. Students are found in the answer itself, so a new route cannot
 * forget the log; and nothing is sent unless the entry is stored.
 */
export const finishAnswer: MiddlewareHandler<ApiEnv> = async (context, next) => {
  await next();
  const { status, headers } = context.res;
  if (status >= 300) return;
  const isRead = ["GET", "HEAD"].includes(context.req.method);
  const sent = Object.fromEntries(headers);
  const body = context.get("json") ?? (await context.res.text());
  await log(context, body, isRead);

  sent["cache-control"] = "no-store";
  if (isRead) sent.etag = `"${hash("sha1", body, "base64url")}"`;
  const isUnchanged = isRead && context.req.header("if-none-match")?.includes(sent.etag!);
  // Hono would copy the old response's headers and stream into its replacement.
  context.res = undefined;
  context.res = new Response(isUnchanged || body === "" ? null : body, {
    status: isUnchanged ? 304 : status,
    headers: sent,
  });
};

/** `context.json` for a busy route. It spares reading the text back out of the response, a tenth of a small request. */
export function quickJson<Value>(context: Context<ApiEnv>, value: Value): Response & TypedResponse<Value, 200, "json"> {
  const text = JSON.stringify(value);
  context.set("json", text);
  return context.body(text, 200, { "content-type": "application/json" }) as never;
}

async function log(context: Context<ApiEnv>, body: string, isRead: boolean): Promise<void> {
  const route = routePath(context, -1);
  const isOfStudent = route.startsWith(STUDENT_ROUTE);
  const students = isOfStudent
    ? [decodePercents(new URL(context.req.url).pathname.split("/")[3]!)]
    : (context.get("namedInPage") ?? Array.from(body.matchAll(STUDENT_FIELD), ([, id]) => JSON.parse(id!) as string));
  if (isRead && students.length === 0) return;

  const caller = context.get("caller");
  const action = `${context.req.method} ${route.includes("/students/") ? route : context.req.path}`;
  await logAccess(context.get("store"), { actor: caller.id, role: caller.role, action }, students);
}
