// The checks on all that a remote host sends: its messages, its state and its answers.
import * as z from 'zod'
import { describeIssues, listOf, terminalSize } from '../../shared/protocol/fields'
import type { SessionSummary } from '../../shared/protocol/history'
import { agentInfoSchema, hostInfoSchema } from '../../shared/protocol/host-schemas'
import { HOST_ERROR_CODES, HostError } from '../../shared/protocol/messages'
import { type Method, type Result, rowOf } from '../../shared/protocol/methods'
import { noticeSchema, reportSchema, stopProgressSchema } from '../../shared/protocol/state-schemas'

/** The parts of a remote's state that its client uses. Panes are checked one by one. */
export const remoteStateSchema = z.object({
  info: hostInfoSchema,
  panes: z.record(z.string(), z.unknown()),
  closedPanes: listOf(z.object({ id: z.string() })).catch([]),
  agents: listOf(agentInfoSchema).catch([]),
  report: reportSchema.pick({ at: true, cause: true }).nullable().catch(null),
  notices: listOf(noticeSchema).catch([]),
  stopping: stopProgressSchema.pick({ waitingFor: true }).nullable().catch(null),
})

export type RemoteState = z.infer<typeof remoteStateSchema>

const bytes = z.instanceof(Uint8Array)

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
    code: z.enum(HOST_ERROR_CODES).catch('failed'),
    message: z.string(),
  }),
  z.object({ type: z.literal('event'), seq: z.number(), event: stateEvent }),
  terminalSize.extend({ type: z.literal('screen'), paneId: z.string(), data: bytes }),
  z.object({ type: z.literal('output'), paneId: z.string(), data: bytes }),
  terminalSize.extend({ type: z.literal('size'), paneId: z.string() }),
])

/** The answer as the method's row reads it. Throws, naming `host`, if the answer does not fit. */
export function checkedResult<M extends Method>(
  host: string,
  method: M,
  answer: unknown,
): Result<M> {
  const parsed = rowOf(method).result.safeParse(answer)
  if (parsed.success) return parsed.data as Result<M>
  const problem = describeIssues(parsed.error)
  throw new HostError(
    'failed',
    `${host} answered "${method}" in a form that this Reprise cannot read (${problem}). Run the same version on both machines.`,
  )
}

/** To itself, every host is `local`. */
export function labelled(host: string, session: SessionSummary): SessionSummary {
  return { ...session, host, children: session.children.map((child) => labelled(host, child)) }
}
