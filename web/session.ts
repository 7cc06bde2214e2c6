/** Signing in: with a key where `serve` runs, and through Cognito's code flow with PKCE where it is deployed. */
import { type Client, createClient } from "../shared/api/client.ts";
import { send } from "../shared/api/transport.ts";

type Auth = { authorizeUrl: string; tokenUrl: string; logoutUrl: string; clientId: string; scope: string };
export type Config = { apiUrl: string; auth?: Auth };

/** In session storage, so closing the tab signs out. */
const TOKEN = "token";
const REFRESH_TOKEN = "refresh-token";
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
  return token ? createClient({ url: apiUrl || location.origin, token, fetch: auth && renewing(auth) }) : undefined;
}

export function keepToken(token: string): void {
  sessionStorage.setItem(TOKEN, token);
}

/** With the names from a roster, which are not for whoever signs in next. */
export function forgetSession(): void {
  sessionStorage.clear();
}

/** Cognito's access token lasts an hour, and its refresh token a working day. */
function renewing(auth: Auth): typeof fetch {
  return async (url, init) => {
    const headers = new Headers(init?.headers);
    // A file goes to S3, which takes no token.
    if (!headers.has("authorization")) return fetch(url, init);
    const ask = (): Promise<Response> => {
      headers.set("authorization", `Bearer ${sessionStorage.getItem(TOKEN)}`);
      return fetch(url, { ...init, headers });
    };
    const response = await ask();
    const token = sessionStorage.getItem(REFRESH_TOKEN);
    if (response.status !== 401 || token === null) return response;
    return requestTokens(auth, { grant_type: "refresh_token", refresh_token: token }).then(ask, () => response);
  };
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
  forgetSession();
  location.assign(
    auth ? `${auth.logoutUrl}?${new URLSearchParams({ client_id: auth.clientId, logout_uri: home() })}` : home(),
  );
}

async function redeem(auth: Auth, answer: URLSearchParams): Promise<void> {
  const { state, verifier, page = "" } = JSON.parse(sessionStorage.getItem(PENDING) ?? "{}");
  sessionStorage.removeItem(PENDING);
  history.replaceState(null, "", home() + page);
  const code = answer.get("code");
  if (answer.get("state") !== state || code === null) throw new Error("Signing in did not finish. Try again.");
  await requestTokens(auth, { grant_type: "authorization_code", redirect_uri: home(), code, code_verifier: verifier });
}

async function requestTokens({ tokenUrl, clientId }: Auth, grant: Record<string, string>): Promise<void> {
  const body = new URLSearchParams({ ...grant, client_id: clientId });
  const { access_token, refresh_token } = await (await send(tokenUrl, { method: "POST", body })).json();
  keepToken(access_token);
  if (refresh_token) sessionStorage.setItem(REFRESH_TOKEN, refresh_token);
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
