import { STATUS_CODES } from "node:http";

export const PROBLEM_TYPE = "application/problem+json";

/** Ends a request with an RFC 9457 problem document. */
export class ApiError extends Error {
  override name = "ApiError";
  readonly status: number;

  constructor(status: number, detail: string) {
    super(detail);
    this.status = status;
  }
}

export function problemResponse(status: number, detail: string, more: Record<string, string> = {}): Response {
  const headers = { "content-type": PROBLEM_TYPE, ...(status === 401 && { "www-authenticate": "Bearer" }), ...more };
  return new Response(JSON.stringify({ type: "about:blank", title: STATUS_CODES[status], status, detail }), {
    status,
    headers,
  });
}
