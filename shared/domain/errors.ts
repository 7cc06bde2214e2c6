/** The user can put this right: exit status 2, or HTTP 4xx. The message says how, and quotes no student's data. */
export class InputError extends Error {
  override name = "InputError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
