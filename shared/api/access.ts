/** Each role may do all that the ones before it may. */
export const ROLES = ["reader", "uploader", "admin"] as const;
export type Role = (typeof ROLES)[number];

/** The credential decides the institution; no field of a request does. */
export type Caller = {
  /** Names the key, person or system in the audit log. It is no secret. */
  id: string;
  institution: string;
  role: Role;
};

export function allows(held: Role, needed: Role): boolean {
  return ROLES.indexOf(held) >= ROLES.indexOf(needed);
}
