/** S3, SQS and DynamoDB on loopback. This file has types because the cost benchmark uses it too. */
import { once } from "node:events";
import type { Server } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { promisify } from "node:util";
import { buildApp } from "fauxqs";

const dynalite: (options: { createTableMs: number }) => Server = createRequire(import.meta.url)("dynalite");

const HOST = "127.0.0.1";

export type Emulators = { fauxqsUrl: string; dynamoUrl: string; stop(): Promise<unknown> };

export async function listen(server: Server): Promise<string> {
  await once(server.listen(0, HOST), "listening");
  return `http://${HOST}:${(server.address() as AddressInfo).port}`;
}

export async function close(server: Server): Promise<void> {
  const closed = promisify((done: (error?: Error) => void) => server.close(done))();
  server.closeAllConnections();
  await closed;
}

/** fauxqs takes bodies of up to 11 MiB, and neither checks a POST's policy nor lists in byte order. */
export async function startEmulators(): Promise<Emulators> {
  const fauxqs = buildApp({ logger: false, ordering: { seed: 1 } });
  // It keeps no versions either, so this answers as S3 does for a bucket that has never had them.
  fauxqs.addHook("onRequest", async ({ headers, url, query }, reply) => {
    if (!("versions" in (query as object))) return;
    const { body } = await fauxqs.inject({ headers, url: url.replace(/\bversions=?/, "max-keys=1000000") });
    const versions = body
      .replaceAll("ListBucketResult", "ListVersionsResult")
      .replaceAll("<Contents>", "<Version><VersionId>null</VersionId><IsLatest>true</IsLatest>")
      .replaceAll("</Contents>", "</Version>");
    return reply.type("application/xml").send(versions);
  });
  const dynamo = dynalite({ createTableMs: 0 });
  return {
    fauxqsUrl: await fauxqs.listen({ host: HOST, port: 0 }),
    dynamoUrl: await listen(dynamo),
    stop: () => Promise.all([fauxqs.close(), close(dynamo)]),
  };
}
