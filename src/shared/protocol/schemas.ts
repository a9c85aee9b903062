// What a remote host may send. Values from a newer host fall back; anything malformed is dropped.
import * as z from 'zod'
import { terminalSize } from './methods'
import { BLOCKED_REASONS, PANE_ACTIONS, PANE_STATUSES, type Pane, RESTORE_STATES } from './pane'
import type { HostSetup } from './remote'
import type { AgentInfo, HostInfo } from './state'

const text = z.string().nullable().catch(null)
const words = z.array(z.string())
const bytes = z.instanceof(Uint8Array)

export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z
    .array(z.unknown())
    .catch([])
    .transform((items) => items.flatMap((one) => item.safeParse(one).data ?? []))
}

export const paneSchema: z.ZodType<Pane> = z.object({
  id: z.string().regex(/^p_[\w-]{1,62}$/),
  host: z.string(),
  offline: z.boolean().catch(false),
  name: text,
  title: z.string(),
  cwd: z.string(),
  pid: z.number().nullable(),
  agent: z.string().nullable(),
  sessionId: z.string().nullable(),
  status: z.enum(PANE_STATUSES).catch('idle'),
  since: z.number().catch(0),
  attention: z
    .object({ kind: z.enum(['finished', 'waiting']), at: z.number() })
    .nullable()
    .catch(null),
  restore: z.object({
    state: z.enum(RESTORE_STATES).catch('pending'),
    reason: z.enum(BLOCKED_REASONS).nullable().catch(null),
    message: text,
    warnings: words.catch([]),
    cutOff: z.boolean().catch(false),
    command: text,
    actions: listOf(z.enum(PANE_ACTIONS)),
  }),
  readiness: z.object({
    ready: z.boolean(),
    reason: z
      .enum([...BLOCKED_REASONS, 'unprotected'])
      .nullable()
      .catch(null),
    message: text,
    warnings: words.catch([]),
    argv: words.nullable().catch(null),
  }),
  permissionBypass: text,
  unprotected: text,
  runAgain: words.nullable().catch(null),
})

export const hostInfoSchema: z.ZodType<HostInfo> = z.object({
  pid: z.number(),
  version: z.string(),
  protocol: z.number(),
  capabilities: words,
  mode: z.enum(['app', 'headless']).catch('headless'),
  platform: z.string(),
  home: z.string(),
  settingsFile: z.string(),
})

export const setupSchema: z.ZodType<HostSetup> = z.object({
  command: z.boolean(),
  service: z.enum(['installed', 'absent', 'unsupported']).catch('unsupported'),
  warnings: words,
})

const agent: z.ZodType<AgentInfo> = z.object({
  id: z.string(),
  name: z.string(),
  path: text,
  installHint: z.string(),
  hooks: z.enum(['per-launch', 'installed', 'not-installed']).catch('per-launch'),
  consent: text,
  notResumable: text,
  canFork: z.boolean().catch(false),
  takesFirstPrompt: z.boolean().catch(false),
  launchers: words.catch([]),
})

/** The parts of a remote's state that its client uses. Panes are checked one by one. */
export const remoteStateSchema = z.object({
  info: hostInfoSchema,
  panes: z.record(z.string(), z.unknown()),
  closedPanes: listOf(z.object({ id: z.string() })),
  agents: listOf(agent),
  report: z
    .object({ at: z.number(), cause: z.enum(['planned', 'crash', 'reboot']).catch('crash') })
    .nullable()
    .catch(null),
  notices: listOf(
    z.object({
      id: z.string(),
      level: z.enum(['info', 'warning', 'error']).catch('warning'),
      message: z.string(),
      dismissable: z.boolean(),
    }),
  ),
  stopping: z.object({ waitingFor: words }).nullable().catch(null),
})

export type RemoteState = z.infer<typeof remoteStateSchema>

const stateEvent = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('pane'), pane: z.looseObject({ id: z.string() }) }),
  z.object({ kind: z.literal('paneRemoved'), paneId: z.string() }),
  z.object({ kind: z.literal('patch'), patch: z.looseObject({}) }),
])

export const hostMessageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('result'), id: z.number(), value: z.unknown().optional() }),
  z.object({
    type: z.literal('error'),
    id: z.number(),
    code: z.enum(['invalid', 'not-found', 'unknown-method', 'failed']).catch('failed'),
    message: z.string(),
  }),
  z.object({ type: z.literal('event'), seq: z.number(), event: stateEvent }),
  terminalSize.extend({ type: z.literal('screen'), paneId: z.string(), data: bytes }),
  z.object({ type: z.literal('output'), paneId: z.string(), data: bytes }),
  terminalSize.extend({ type: z.literal('size'), paneId: z.string() }),
])
