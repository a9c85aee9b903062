// A remote and its link, as the local host describes them to its clients.
import * as z from 'zod'
import { strings, textOrNull } from './fields'
import { agentInfoSchema, hostInfoSchema, hostSetupSchema } from './host-schemas'

const linkState = z.enum([
  /** Includes signing in and installing; see `progress`. */
  'connecting',
  'connected',
  /** Nothing has been heard for a few seconds. Keys are dropped until something is. */
  'stalled',
  /** Its host is making a planned stop, to be replaced. */
  'updating',
  /** It is tried again at `retryAt`. */
  'offline',
  /** Not tried again until the user asks: cancelled, refused, unsupported, or disconnected. */
  'stopped',
])

export const portForwardSchema = z.object({
  remotePort: z.number(),
  /** The same number where that was free. */
  localPort: z.number(),
})

const progressSchema = z.object({
  label: z.string(),
  /** From 0 to 1, where the work can be measured. */
  fraction: z.number().nullable(),
  /** Set while a sign-in may need approval outside ssh. `words` is what ssh has printed, if anything. */
  waiting: z.object({ words: z.string() }).optional(),
})

export const remoteInfoSchema = z.object({
  name: z.string(),
  destination: z.string(),
  state: linkState,
  /** Why it is not connected, in ssh's words where they are the reason. */
  message: textOrNull,
  progress: progressSchema.nullable(),
  /** In epoch milliseconds. */
  retryAt: z.number().nullable(),
  roundTripMs: z.number().nullable(),
  /** From the last handshake that succeeded; null before the first. */
  info: hostInfoSchema.nullable(),
  /** Capabilities that this build can use and that host lacks. Empty until a handshake says so. */
  missingCapabilities: strings,
  /** Why `remote.update` cannot be used now; null when it can. */
  updateRefusal: textOrNull,
  agents: z.array(agentInfoSchema),
  setup: hostSetupSchema.nullable(),
  forwards: z.array(portForwardSchema),
  /** Why its agents may stop when the link ends; null where they run on. 0.1.0 leaves it out. */
  idleWarning: z.string().nullish(),
})

/** A question from ssh. The answer goes to ssh alone. */
export const sshPromptSchema = z.object({
  id: z.string(),
  host: z.string(),
  /** `notice` needs no answer, as for touching a security key, and goes by itself. */
  kind: z.enum(['secret', 'confirm', 'notice']),
  text: z.string(),
})

export const sshCandidateSchema = z.object({
  alias: z.string(),
  /** `user@hostname:port`, as far as the config says. */
  detail: z.string(),
})
