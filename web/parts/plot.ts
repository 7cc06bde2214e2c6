/** Named, so that the bundle leaves out the marks that no chart uses. */
export { plot } from "@observablehq/plot";
