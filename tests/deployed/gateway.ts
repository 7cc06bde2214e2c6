/** The template's HTTP API and its Cognito clients. A token here is its claims in base64url, with no signature. */
import { randomUUID } from "node:crypto";
import { jsonReply, type Reply, type Wire } from "./calls.ts";
import type { Functions } from "./functions.ts";
import { ACCOUNT, type Json, REGION, type Template } from "./template.ts";

function tokenOf(template: Template, client: Json, claims: Json): string {
  const all = {
    iss: `https://cognito-idp.${REGION}.amazonaws.com/${template.outputs.UserPoolId}`,
    token_use: "access",
    client_id: client.ref,
    scope: client.props.AllowedOAuthScopes.join(" "),
    ...claims,
  };
  return Buffer.from(JSON.stringify(all)).toString("base64url");
}

function clientsFor(template: Template, flow: string): Json[] {
  return template.ofType("Cognito::UserPoolClient").filter(({ props }) => props.AllowedOAuthFlows.includes(flow));
}

/** What the code flow gives a member of these groups. */
export function personToken(template: Template, groups: string[], overrides: Json = {}): string {
  const sub = randomUUID();
  const claims = { sub, username: sub, ...(groups.length > 0 && { "cognito:groups": groups }), ...overrides };
  return tokenOf(template, clientsFor(template, "code")[0], claims);
}

/** Cognito's token endpoint, for client credentials. */
export function issueToken(template: Template, { headers, body }: Wire): Reply {
  const form = new URLSearchParams(body.toString());
  const id = atob(headers.authorization?.replace("Basic ", "") ?? "").split(":")[0] || form.get("client_id");
  const client = clientsFor(template, form.get("grant_type")!).find(({ ref }) => ref === id);
  if (client === undefined) return jsonReply({ error: "invalid_client" }, 400);
  // Asked for no scope in particular, Cognito grants all of the client's.
  const claims = { sub: id, ...(form.has("scope") && { scope: form.get("scope") }) };
  return jsonReply({ access_token: tokenOf(template, client, claims), token_type: "Bearer", expires_in: 3600 });
}

function claimsIn(authorization = ""): Json {
  try {
    return JSON.parse(Buffer.from(authorization.replace("Bearer ", ""), "base64url").toString());
  } catch {
    return {};
  }
}

export async function serveApi(template: Template, functions: Functions, wire: Wire): Promise<Reply> {
  const { method, url, headers, body } = wire;
  const find = (type: string, ref: string): Json => template.ofType(type).find((each) => each.ref === ref)!.props;
  const route = template
    .ofType("ApiGatewayV2::Route")
    .find(({ props }) => `${method} ${url.pathname}`.startsWith(props.RouteKey.replace("{proxy+}", "")))?.props;
  if (route === undefined) return jsonReply({ message: "Not Found" }, 404);

  const claims = claimsIn(headers.authorization);
  const { Issuer, Audience } = find("ApiGatewayV2::Authorizer", route.AuthorizerId).JwtConfiguration;
  if (claims.iss !== Issuer || !Audience.includes(claims.aud ?? claims.client_id)) {
    return jsonReply({ message: "Unauthorized" }, 401);
  }
  const scopes: string[] = claims.scope?.split(" ") ?? [];
  if (!scopes.some((scope) => route.AuthorizationScopes.includes(scope)))
    return jsonReply({ message: "Forbidden" }, 403);

  const flat = Object.entries(claims).map(([name, value]) => [
    name,
    Array.isArray(value) ? `[${value.join(" ")}]` : value,
  ]);
  const integration = find("ApiGatewayV2::Integration", route.Target.replace("integrations/", ""));
  const answer = await functions.invoke(integration.IntegrationUri, {
    version: integration.PayloadFormatVersion,
    routeKey: route.RouteKey,
    rawPath: url.pathname,
    rawQueryString: url.search.slice(1),
    headers,
    requestContext: {
      accountId: ACCOUNT,
      apiId: route.ApiId,
      authorizer: { jwt: { claims: Object.fromEntries(flat), scopes } },
      domainName: url.host,
      http: { method, path: url.pathname, protocol: "HTTP/1.1", sourceIp: "127.0.0.1", userAgent: "test" },
      requestId: randomUUID(),
      routeKey: route.RouteKey,
      stage: "$default",
      timeEpoch: Date.now(),
    },
    ...(body.length > 0 && { body: body.toString() }),
    isBase64Encoded: false,
  });
  const content = Buffer.from(answer.body ?? "", answer.isBase64Encoded ? "base64" : "utf8");
  return { status: answer.statusCode, headers: answer.headers, body: content };
}
