// What a connection may do. Whoever accepts a connection sets its role.

export const ROLES = [
  /** Reads state, screens, History and diffs, and moves only its own view. */
  'watch',
  /** Also sends prompts to agents, and marks panes as seen. */
  'reply',
  /** Watches, and calls the methods that are tools, with only the params that those are given. */
  'agent',
  'everything',
] as const

export type Role = (typeof ROLES)[number]

export function allows(role: Role, needed: Role): boolean {
  return role === needed || role === 'everything' || needed === 'watch'
}

export const DEVICE_ROLES = ['watch', 'reply', 'everything'] as const
export type DeviceRole = (typeof DEVICE_ROLES)[number]
