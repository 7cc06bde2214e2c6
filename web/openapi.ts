/** As much of an OpenAPI document as the console reads. */

export type Schema = {
  $ref?: string;
  type?: string | string[];
  enum?: unknown[];
  description?: string;
  default?: unknown;
  required?: string[];
  examples?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
} & Partial<Record<"anyOf" | "oneOf" | "allOf", Schema[]>>;
type Body = { description?: string; content?: Record<string, { schema: Schema; example?: unknown }> };
export type Operation = {
  summary: string;
  description: string;
  tags: string[];
  parameters: { name: string; in: string; description?: string; schema: Schema }[];
  requestBody?: Body;
  responses: Record<string, Body>;
};
export type OpenApi = {
  info: { description: string };
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
};
