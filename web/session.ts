/** Signing in: with a key where `serve` runs, and through Cognito's code flow with PKCE where it is deployed. */
import { type Client, createClient } from "../shared/api/client.ts";
import { send } from "../shared/api/transport.ts";

type Auth = { authorizeUrl: string; tokenUrl: string; logoutUrl: string; clientId: string; scope: string };
export type Config = { apiUrl: string; auth?: Auth };

/** In session storage, so closing the tab signs out. */
const TOKEN = "token";
const PENDING = "pending-sign-in";

const home = (): string => location.origin + location.pathname;

export async function readConfig(): Promise<Config> {
  return (await send(new URL("config.json", location.href).href, {})).json();
}

/** Takes up a key or a code that the address carries, and removes it from the address and the history. */
export async function resume({ apiUrl, auth }: Config): Promise<Client | undefined> {
  const key = location.hash.match(/^#key=(.+)$/)?.[1];
  if (key) {
    keepToken(key);
    history.replaceState(null, "", home());
  }
  const answer = new URLSearchParams(location.search);
  if (auth && answer.has("state")) await redeem(auth, answer);
  const token = sessionStorage.getItem(TOKEN);
  return token ? createClient({ url: apiUrl || location.origin, token }) : undefined;
}

export function keepToken(token: string): void {
  sessionStorage.setItem(TOKEN, token);
}

export function forgetToken(): void {
  sessionStorage.removeItem(TOKEN);
}

export async function signIn({ authorizeUrl, clientId, scope }: Auth): Promise<void> {
  const [state, verifier] = [randomText(), randomText()];
  sessionStorage.setItem(PENDING, JSON.stringify({ state, verifier, page: location.hash }));
  const challenge = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier));
  const query = new URLSearchParams({
    response_type: "code",
    client_id: clientId,
    redirect_uri: home(),
    scope,
    state,
    code_challenge: base64Url(new Uint8Array(challenge)),
    code_challenge_method: "S256",
  });
  location.assign(`${authorizeUrl}?${query}`);
}

export function signOut({ auth }: Config): void {
  sessionStorage.clear();
  location.assign(
    auth ? `${auth.logoutUrl}?${new URLSearchParams({ client_id: auth.clientId, logout_uri: home() })}` : home(),
  );
}

async function redeem({ tokenUrl, clientId }: Auth, answer: URLSearchParams): Promise<void> {
  const { state, verifier, page = "" } = JSON.parse(sessionStorage.getItem(PENDING) ?? "{}");
  sessionStorage.removeItem(PENDING);
  history.replaceState(null, "", home() + page);
  const code = answer.get("code");
  if (answer.get("state") !== state || code === null) throw new Error("Signing in did not finish. Try again.");
  const body = new URLSearchParams({
    grant_type: "authorization_code",
    client_id: clientId,
    redirect_uri: home(),
    code,
    code_verifier: verifier,
  });
  keepToken((await (await send(tokenUrl, { method: "POST", body })).json()).access_token);
}

function randomText(): string {
  return base64Url(crypto.getRandomValues(new Uint8Array(32)));
}

function base64Url(bytes: Uint8Array): string {
  return btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
}
