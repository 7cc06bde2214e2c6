/** Numbers as a reader sees them. An undefined value is a dash. */

const UNDEFINED = "–";

export function decimal(value: number | null, digits = 3): string {
  if (value === null || Number.isNaN(value)) return UNDEFINED;
  const text = value.toFixed(digits);
  return Number(text) === 0 ? text.replace("-", "") : text.replace("-", "−");
}

export function percent(share: number | null, digits = 0): string {
  return share === null || Number.isNaN(share) ? UNDEFINED : `${decimal(100 * share, digits)}%`;
}

/** No student's outcome is certain, so a risk is never shown as 0% or 100%. */
export function riskText(risk: number): string {
  return percent(Math.min(0.99, Math.max(0.01, risk)));
}

export function whole(count: number | null): string {
  return count === null ? UNDEFINED : Math.round(count).toLocaleString("en");
}

export function pValue(p: number | null): string {
  return p !== null && p < 0.0001 ? p.toExponential(1) : decimal(p, 4);
}
