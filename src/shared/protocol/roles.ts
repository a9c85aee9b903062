// What a connection may do. Whoever accepts a connection sets its role.

/** Each role may do all that the roles before it may. */
export const ROLES = [
  /** Reads state, screens, History and diffs, and moves only its own view. */
  'watch',
  /** Also sends prompts to agents, and marks panes as seen. */
  'reply',
  'everything',
] as const

export type Role = (typeof ROLES)[number]

export function allows(role: Role, needed: Role): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(needed)
}
