/** Commands that manage data go through the API, so each is written once for a data folder and for a deployment. */
import { type Client, createClient } from "../shared/api/client.ts";
import { send } from "../shared/api/transport.ts";
import { InputError } from "../shared/domain/errors.ts";
import type { ClientFlags } from "./options.ts";

export async function withClient<Result>(
  flags: ClientFlags,
  work: (client: Client) => Promise<Result>,
): Promise<Result> {
  if (flags.url !== undefined) return work(await remoteClient(flags.url));

  const [{ createApi }, { openExisting }] = await Promise.all([
    import("../shared/api/app.ts"),
    import("./runtime/local.ts"),
  ]);
  using local = openExisting(flags);
  let failure: Error | undefined;
  const api = createApi({
    platform: local.platform,
    // Whoever can open the folder can already do anything to it.
    identify: () => ({ id: "command line", institution: flags.institution, role: "admin" }),
    hasKeys: true,
    onError: (error) => {
      failure = error;
    },
  });
  const answerHere: typeof fetch = async (url, init) => {
    const response = await api.request(url, init);
    if (failure) throw failure;
    // No server may be running to carry out what a write set in motion.
    if (init?.method !== "GET") await (await import("./runtime/workers.ts")).drain(local.platform);
    return response;
  };
  return await work(createClient({ url: "http://localhost", token: "", fetch: answerHere }));
}

export async function remoteClient(url: string): Promise<Client> {
  return createClient({
    url: confidential(url, "--url"),
    token: process.env.EARLYMARK_TOKEN ?? (await grantedToken()),
  });
}

/** OAuth's client credentials grant. */
async function grantedToken(): Promise<string> {
  const { EARLYMARK_CLIENT_ID: id, EARLYMARK_CLIENT_SECRET: secret, EARLYMARK_TOKEN_URL: url } = process.env;
  if (!id || !secret || !url) {
    throw new InputError(
      "--url needs a credential: set EARLYMARK_TOKEN, or EARLYMARK_CLIENT_ID, EARLYMARK_CLIENT_SECRET and EARLYMARK_TOKEN_URL.",
    );
  }
  const response = await send(confidential(url, "EARLYMARK_TOKEN_URL"), {
    method: "POST",
    headers: { authorization: `Basic ${btoa(`${id}:${secret}`)}` },
    body: new URLSearchParams({ grant_type: "client_credentials" }),
  });
  return ((await response.json()) as { access_token: string }).access_token;
}

function confidential(url: string, name: string): string {
  const { protocol, hostname } = URL.parse(url) ?? {};
  if (protocol === "https:" || (protocol === "http:" && ["127.0.0.1", "localhost"].includes(hostname!))) return url;
  throw new InputError(`${name} must start with https://, or be this machine's http://127.0.0.1.`);
}
