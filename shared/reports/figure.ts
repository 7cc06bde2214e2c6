/** Plot and linkedom take a while to load: reach this file, and any that defines charts, through `import()`. */
import { type PlotOptions, plot } from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { type Html, html, trusted } from "./html.ts";

/** Draws a chart as inline SVG. Legends must be swatches: a colour ramp needs a canvas, which only a browser has. */
export function figure(caption: string, options: PlotOptions): Html {
  const { document } = parseHTML("<!doctype html><html><body></body></html>");
  const drawn = plot({ ...options, document });
  return html`<figure><figcaption>${caption}</figcaption><div role="img" aria-label="${options.ariaLabel ?? caption}">${trusted(drawn.outerHTML)}</div></figure>`;
}
