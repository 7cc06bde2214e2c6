/** Who is calling, from the claims of a token that API Gateway has verified. */
import { INSTITUTION_ID } from "../storage/keys.ts";
import { type Caller, type Identity, ROLES } from "./access.ts";
import { ApiError } from "./problem.ts";

/** Cognito writes a scope as `<resource server>/<name>`. Every route on AWS demands `API_SCOPE`. */
export const RESOURCE_SERVER = "earlymark";
export const API_SCOPE = "api";

/** The name of a person's Cognito group, and of a system's scope. */
export function grantName({ institution, role }: Caller): string {
  return `${institution}:${role}`;
}

export type Claims = Record<string, unknown>;

/** A person in several of one institution's groups has the highest of their roles. */
export function callerWithClaims(claims: Claims | undefined): Identity | undefined {
  if (claims?.token_use !== "access") return undefined;
  const grants = (claims.username === undefined ? scopesOf(claims) : groupsOf(claims)).flatMap(parseGrant);
  const [highest] = grants.toSorted((a, b) => ROLES.indexOf(b.role) - ROLES.indexOf(a.role));
  if (highest === undefined) {
    throw new ApiError(403, "This account belongs to no institution. It needs a group such as default:reader.");
  }
  if (grants.some(({ institution }) => institution !== highest.institution)) {
    throw new ApiError(403, "This account belongs to more than one institution. It may belong to one only.");
  }
  return { ...highest, id: String(claims.sub) };
}

/** An HTTP API hands over the token's list as the text "[a b]". */
function groupsOf(claims: Claims): string[] {
  const groups = claims["cognito:groups"] ?? [];
  return Array.isArray(groups) ? groups : String(groups).slice(1, -1).split(" ");
}

function scopesOf(claims: Claims): string[] {
  const prefix = `${RESOURCE_SERVER}/`;
  return String(claims.scope)
    .split(" ")
    .flatMap((scope) => (scope.startsWith(prefix) ? scope.slice(prefix.length) : []));
}

/** Cognito makes groups of its own, such as one for each identity provider. They grant nothing. */
function parseGrant(name: string): Caller[] {
  const [institution = ""] = name.split(":");
  const role = ROLES.find((each) => grantName({ institution, role: each }) === name);
  return role && INSTITUTION_ID.test(institution) ? [{ institution, role }] : [];
}
