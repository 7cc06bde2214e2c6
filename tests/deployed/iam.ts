/** The part of IAM's logic that the app's policies use. Anything else in a policy is an error, never a pass. */
import type { Json, Template } from "./template.ts";

/** One permission that a call needs, with the condition keys that it would carry. */
export type Need = { action: string; resource: string; context?: Record<string, string[]> };

export type Statement = { Effect: string; Action: string | string[]; Resource: string | string[]; Condition?: Json };

function like(patterns: string | string[], value: string): boolean {
  return [patterns].flat().some((pattern) => {
    const parts = pattern.split("*").map((part) => part.replace(/\W/g, "\\$&"));
    return new RegExp(`^${parts.join(".*")}$`, "s").test(value);
  });
}

const OPERATORS: Record<string, (wanted: string | string[], given: string[]) => boolean> = {
  StringEquals: (wanted, given) => given.some((value) => [wanted].flat().includes(value)),
  StringLike: (wanted, given) => given.some((value) => like(wanted, value)),
  "ForAllValues:StringNotLike": (wanted, given) => given.every((value) => !like(wanted, value)),
};

export function isAllowed(statements: Statement[], { action, resource, context = {} }: Need): boolean {
  return statements.some(({ Effect, Action, Resource, Condition = {}, ...unknown }) => {
    if (Effect !== "Allow" || Object.keys(unknown).length > 0) throw new Error("This statement cannot be evaluated.");
    const holds = Object.entries<Record<string, string>>(Condition).every(([operator, keys]) =>
      Object.entries(keys).every(([key, wanted]) => OPERATORS[operator]!(wanted, context[key] ?? [])),
    );
    return like(Action, action) && like(Resource, resource) && holds;
  });
}

export function statementsOf(template: Template, roleArn: string): Statement[] {
  const role = template.ofType("IAM::Role").find(({ arn }) => arn === roleArn)!;
  return template
    .ofType("IAM::Policy")
    .filter(({ props }) => props.Roles.includes(role.ref))
    .flatMap(({ props }) => props.PolicyDocument.Statement);
}
