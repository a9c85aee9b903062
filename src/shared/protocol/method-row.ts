import type * as z from 'zod'
import type { Capability } from './capabilities'
import type { Role } from './roles'

/** Who answers a method. All but the first two are machines, which the server's router finds. */
export type RunsOn =
  /** The caller's own connection. */
  | 'connection'
  /** The host that the caller is connected to. */
  | 'host'
  /** That host's own machine. */
  | 'own-machine'
  /** The machine that `params.host` names. */
  | 'named-machine'
  /** The machine that has `params.pane`. */
  | 'pane-machine'
  /** The machine that had `params.paneId` before it was closed. */
  | 'closed-pane-machine'
  /** The machine of the split or workspace that a new pane is for. */
  | 'place-machine'
  | 'every-machine'

/** How `reprise mcp` offers a method to an agent. */
interface ToolRow {
  /** The params that an agent may give, each with its meaning. */
  given: Record<string, string>
  defaults?: Record<string, unknown>
  /** The params that get a new id, with its kind. */
  newIds?: Record<string, 'p' | 'q'>
  /** Follows `about`. */
  advice?: string
}

/** All that is known of a method. Its types, its checks and its route come from here. */
export interface MethodRow {
  /** For a person or an agent who is choosing a method. */
  about: string
  on: RunsOn
  /** The least role that may call it. */
  role: Exclude<Role, 'agent'>
  /** Set for a method that the role `agent` may call too. */
  tool?: ToolRow
  /** What a remote's handshake must list before the remote is sent this call. */
  needs?: Capability | ((params: never) => Capability)
  /** The param with the id of the pane that it opens. The caller is taken to that pane. */
  opens?: 'id' | 'paneId'
  params: z.ZodType
  /** It must take what every released host sends, and let a newer host's additions pass. */
  result: z.ZodType
}

export type MethodRows = Record<string, MethodRow>

/** The meanings of params that many tools have. */
export const A_PANE = { pane: "A pane's id or name." }
export const A_HOST = { host: 'A remote, as pane_list names it. By default this machine.' }
