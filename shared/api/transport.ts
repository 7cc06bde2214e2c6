/** Requests to the API, and what its refusals become. It runs in Node and in a browser. */
import { InputError, messageOf } from "../domain/errors.ts";
import type { Page } from "./paging.ts";

const MOST_TRIES = 5;

export type ClientOptions = {
  /** The API's address, with or without `/v1`. */
  url: string;
  token: string;
  fetch?: typeof fetch;
};

/** Any route, by its path under `/v1`. */
export type Transport = {
  request(method: string, path: string, body?: unknown): Promise<Response>;
  call<Answer>(method: string, path: string, body?: unknown): Promise<Answer>;
  /** Every page of a list. */
  list<Item>(path: string): Promise<Item[]>;
};

/** The server refused the request, for a reason that the caller can put right. */
export class RefusedError extends InputError {
  override name = "RefusedError";
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function createTransport({ url, token, fetch }: ClientOptions): Transport {
  const base = `${url.replace(/(\/v1)?\/*$/, "")}/v1`;

  function request(method: string, path: string, body?: unknown): Promise<Response> {
    const headers = {
      authorization: `Bearer ${token}`,
      ...(body !== undefined && { "content-type": "application/json" }),
    };
    return send(`${base}${path}`, { method, headers, body: JSON.stringify(body) }, patiently(fetch));
  }

  async function call<Answer>(method: string, path: string, body?: unknown): Promise<Answer> {
    return (await request(method, path, body)).json() as Promise<Answer>;
  }

  async function list<Item>(path: string): Promise<Item[]> {
    const items: Item[] = [];
    const first = `${path}${path.includes("?") ? "&" : "?"}limit=1000`;
    for (let cursor: string | null = ""; cursor !== null; ) {
      const page: Page<Item> = await call("GET", `${first}${cursor && `&cursor=${cursor}`}`);
      items.push(...page.items);
      cursor = page.next;
    }
    return items;
  }

  return { request, call, list };
}

/** A throttled request has done nothing, so even a write can be sent again. */
function patiently(transport = fetch): typeof fetch {
  return async (url, init) => {
    for (let tries = 1; ; tries++) {
      const response = await transport(url, init);
      if (tries === MOST_TRIES || !isThrottled(response)) return response;
      await response.body?.cancel();
      await pause(1000 * (Number(response.headers.get("retry-after")) || 1));
    }
  };
}

/** API Gateway's throttle sends no problem document. One of ours with no `Retry-After` will not pass in a moment. */
function isThrottled(response: Response): boolean {
  return response.status === 429 && (response.headers.has("retry-after") || !isProblem(response));
}

function isProblem({ headers }: Response): boolean {
  return headers.get("content-type")?.startsWith("application/problem+json") ?? false;
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export async function send(url: string, init: RequestInit, transport = fetch): Promise<Response> {
  const { origin } = new URL(url);
  const response = await transport(url, init).catch((error: Error) => {
    if (!(error instanceof TypeError)) throw error;
    throw new Error(`${origin} cannot be reached: ${messageOf(error.cause ?? error)}`);
  });
  if (response.ok) return response;
  const message = isProblem(response)
    ? ((await response.json()) as { detail: string }).detail
    : `${origin} answered ${response.status}: ${(await response.text()).slice(0, 300)}`;
  throw response.status < 500 ? new RefusedError(response.status, message) : new Error(message);
}
