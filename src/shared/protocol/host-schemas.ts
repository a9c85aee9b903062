// What a host says of itself and of its machine. A value that only a newer host knows falls back.
import * as z from 'zod'
import { detailOrNull, strings } from './fields'

/** The handshake. */
export const hostInfoSchema = z.object({
  pid: z.number(),
  version: z.string(),
  protocol: z.number(),
  capabilities: strings,
  /** `app` runs inside a window's process and stops with it; `headless` runs by itself. */
  mode: z.enum(['app', 'headless']).catch('headless'),
  platform: z.string(),
  /** The user's home folder, for showing paths with `~`. */
  home: z.string(),
  settingsFile: z.string(),
})

/** What keeps a host's agents up when nobody is connected. */
export const hostSetupSchema = z.object({
  /** `reprise` is on the user's PATH there. */
  command: z.boolean(),
  /** The user service that restores at boot. */
  service: z.enum(['installed', 'absent', 'unsupported']).catch('unsupported'),
  /** How a logout or a reboot would leave agents down, each with its fix. */
  warnings: strings,
})

/** `per-launch` agents need nothing installed; the others need consent to a config change. */
export const hookStateSchema = z
  .enum(['per-launch', 'installed', 'not-installed'])
  .catch('per-launch')

export const agentInfoSchema = z.object({
  id: z.string(),
  name: z.string(),
  /** Where its program was found. Null when it is not installed. */
  path: detailOrNull,
  installHint: z.string(),
  hooks: hookStateSchema,
  /** What consenting would change, for agents whose config must change. */
  consent: detailOrNull,
  /** Why its conversations cannot be brought back, if they cannot. */
  notResumable: detailOrNull,
  canFork: z.boolean().catch(false),
  takesFirstPrompt: z.boolean().catch(false),
  /** The names of the launchers for it in the settings. */
  launchers: strings.catch([]),
})

/** What a stop could not save, or could not end. A 0.1.0 host answers with nothing. */
export const stopResultSchema = z.object({ problems: strings }).optional()
