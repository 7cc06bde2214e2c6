import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readSettings } from "../../infra/settings.ts";
import { ROLES } from "../../shared/api/access.ts";
import { callerWithClaims, grantName } from "../../shared/api/cognito.ts";
import { INSTITUTION_ID } from "../../shared/storage/keys.ts";

const settingsOf = (context) =>
  readSettings({ node: { tryGetContext: (key) => ({ trainer: "cpu", institutions: {}, ...context })[key] } });

test.each([
  [{ trainer: "gpu" }, /trainer/],
  [{ institutions: { North: {} } }, /small letters/],
  [{ institutions: { north: { admin: "a@north.example" } } }, /admin/],
  [{ institutions: { north: { systems: { sis: "owner" } } } }, /reader/],
  [{ institutions: { a: { administrator: "x@a.example" }, b: { administrator: "X@a.example" } } }, /one institution/],
  [{ institutions: "{north}" }, /institutions/],
  [{ stageConcurrency: "1" }, /stageConcurrency/],
])("the context %j is refused, with its cause", (context, cause) => {
  expect(() => settingsOf(context)).toThrow(cause);
});

describe("a Cognito token", () => {
  const person = (groups, rest) => ({
    token_use: "access",
    sub: "u",
    username: "u",
    "cognito:groups": groups,
    ...rest,
  });
  const system = (scope, rest) => ({ token_use: "access", sub: "c", scope: `earlymark/api ${scope}`, ...rest });

  test("gives any institution and role back, from a group or from a scope", async () => {
    const callers = fc.record({ institution: fc.stringMatching(INSTITUTION_ID), role: fc.constantFrom(...ROLES) });
    const property = fc.property(callers, (caller) => {
      const name = grantName(caller);
      expect(callerWithClaims(person(`[eu-west-2_x_SAML ${name}]`))).toEqual({ ...caller, id: "u" });
      expect(callerWithClaims(person([name]))).toEqual({ ...caller, id: "u" });
      expect(callerWithClaims(system(`earlymark/${name}`))).toEqual({ ...caller, id: "c" });
    });
    await fc.assert(property, { seed: 1 });
  });

  test.each([
    person("[north:administrator]"),
    person("[north:admin:x North:admin :admin]"),
    person(undefined, { scope: "earlymark/north:admin" }),
    system("other/north:admin"),
    system("", { "cognito:groups": "[north:admin]" }),
  ])("grants nothing for %j", (claims) => {
    expect(() => callerWithClaims(claims)).toThrow("no institution");
  });

  test("is no credential if it is an ID token, or absent", () => {
    expect(callerWithClaims(person("[north:admin]", { token_use: "id" }))).toBeUndefined();
    expect(callerWithClaims(undefined)).toBeUndefined();
  });
});
