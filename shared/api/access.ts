/** Each role may do all that the ones before it may. */
export const ROLES = ["reader", "uploader", "admin"] as const;
export type Role = (typeof ROLES)[number];

/** The credential decides the institution; no field of a request does. */
export type Caller = { institution: string; role: Role };

/** `id` names the key, person or system in the audit log. It is no secret. */
export type Identity = Caller & { id: string };

export function allows(held: Role, needed: Role): boolean {
  return ROLES.indexOf(held) >= ROLES.indexOf(needed);
}
