/** The local twin of API Gateway and of S3's events and presigned uploads. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { getRequestListener } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { createApi } from "../../shared/api/app.ts";
import { callerWithKey } from "../../shared/api/keys.ts";
import { problemResponse } from "../../shared/api/problem.ts";
import { InputError } from "../../shared/domain/errors.ts";
import type { EmbeddedPlatform } from "../../shared/platform/embedded/platform.ts";
import { watchUploads } from "../../shared/platform/embedded/watch.ts";
import { endAbandonedCopies, wasSubmitted } from "./submit.ts";
import { startWorkers, THREADS } from "./workers.ts";

export const DEFAULT_PORT = 8787;

/** From dist/cli/runtime, and from cli/runtime when run as source. */
const BUILT_CONSOLE = fileURLToPath(
  new URL(import.meta.url.endsWith(".ts") ? "../../dist/web" : "../../web", import.meta.url),
);

const CONSOLE_POLICY = {
  defaultSrc: ["'self'"],
  // Charts and reports carry their own styles.
  styleSrc: ["'self'", "'unsafe-inline'"],
  imgSrc: ["'self'", "data:"],
  baseUri: ["'none'"],
  formAction: ["'none'"],
  frameAncestors: ["'none'"],
};

export type Server = AsyncDisposable & { url: string };

export async function startServer(
  platform: EmbeddedPlatform,
  wantedPort: number,
  consoleFolder = BUILT_CONSOLE,
): Promise<Server> {
  await endAbandonedCopies(platform);
  const server = createServer().listen(wantedPort, "127.0.0.1");
  await once(server, "listening").catch((error: NodeJS.ErrnoException) => {
    throw error.code === "EADDRINUSE"
      ? new InputError(`Port ${wantedPort} is taken. Choose another with --port.`)
      : error;
  });
  const { port } = server.address() as AddressInfo;
  server.on("request", getRequestListener(siteOf(platform, port, consoleFolder)));
  // A file may be 5 GB.
  server.requestTimeout = 0;

  // Stages run on other threads, so that requests are answered while a model trains.
  const workers = startWorkers(platform, THREADS);
  const stopWatching = watchUploads(platform, async ({ key }) => {
    if (await wasSubmitted(platform.table, key)) return;
    await platform.bus.publish([{ type: "Object Created", detail: { object: { key } } }]);
  });
  return {
    url: `http://127.0.0.1:${port}`,
    async [Symbol.asyncDispose]() {
      stopWatching();
      server.close().closeAllConnections();
      await workers[Symbol.asyncDispose]();
    },
  };
}

export function untilInterrupted(): Promise<unknown> {
  return Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
}

function siteOf(
  platform: EmbeddedPlatform,
  port: number,
  consoleFolder: string,
): (request: Request) => Response | Promise<Response> {
  const hosts = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${port}`).host);
  const api = createApi({
    platform,
    identify: (context) => callerWithKey(platform.table, context.req.header("authorization")),
    hasKeys: true,
    onError: (error) => console.error(`A request failed: ${error.stack}`),
  });
  const rest = new Hono()
    .post("/uploads", (context) => platform.receiveUpload(context.req.raw))
    .use(secureHeaders({ contentSecurityPolicy: CONSOLE_POLICY, strictTransportSecurity: false }))
    .get("/config.json", (context) => context.json({ apiUrl: "" }))
    .get("*", serveStatic({ root: consoleFolder }))
    .notFound(() => problemResponse(404, "There is no such page. The console is at /, and the API under /v1."));

  return (request) => {
    // Any web page can send requests to 127.0.0.1, and can point a name of its own at it.
    const host = request.headers.get("host") ?? "";
    const origin = `http://${host}`;
    if (!hosts.includes(host) || (request.headers.get("origin") ?? origin) !== origin) {
      return problemResponse(403, `This server answers only to http://${hosts[0]}, and to no other site's pages.`);
    }
    return (request.url.startsWith("/v1/", origin.length) ? api : rest).fetch(request);
  };
}
