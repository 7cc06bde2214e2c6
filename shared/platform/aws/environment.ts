export type Environment = Record<string, string | undefined>;

export const PLATFORM_VARIABLES = [
  "UPLOADS_BUCKET",
  "DATA_BUCKET",
  "RESULTS_BUCKET",
  "TABLE_NAME",
  "EVENT_BUS_NAME",
] as const;

export function requireVariables<Name extends string>(env: Environment, names: readonly Name[]): Record<Name, string> {
  const missing = names.filter((name) => !env[name]);
  if (missing.length > 0) throw new Error(`Missing from the environment: ${missing.join(", ")}.`);
  return Object.fromEntries(names.map((name) => [name, env[name]])) as Record<Name, string>;
}
