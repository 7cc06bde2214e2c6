import type { PlotOptions } from "@observablehq/plot";

/** Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness. */
export const PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#b8a900"];

/** For reference lines and baselines. */
export const GREY = "#8a94a1";

/**
 * Adds the house style. A chart is a plain function from data to Plot's options that imports nothing of Node's, so
 * that a browser can draw the same one.
 */
export function chart(options: PlotOptions): PlotOptions {
  const isRamp = options.color?.scheme !== undefined || options.color?.interpolate !== undefined;
  return {
    width: 760,
    height: 340,
    marginTop: 30,
    marginLeft: 52,
    marginBottom: 44,
    style: { fontSize: "13px", fontFamily: "inherit", overflow: "visible" },
    ...options,
    color: isRamp ? options.color : { range: PALETTE, ...options.color },
  };
}
