import { raw, html as template } from "hono/html";

/** Markup that is safe to put in a page. A plain string is never one, so text cannot become markup by accident. */
export type Html = { readonly isEscaped: true; toString(): string };

/** Strings are escaped. Null, undefined and false leave nothing, for `condition && part`. */
export type Content = Html | string | number | null | undefined | false | readonly Content[];

/** Escapes every value that is not itself `Html`. Put attribute values in double quotes. */
export const html = template as (strings: TemplateStringsArray, ...values: Content[]) => Html;

/** For markup from a library that has already escaped its text. Never for anything that a user supplied. */
export function trusted(markup: string): Html {
  return raw(markup);
}
