// Hands a pane's work to another agent: a brief, the old conversation in a file, and on another host the files too.

import type { SessionSummary, TranscriptEntry } from '../../../shared/protocol/history'
import { keyOf } from '../../../shared/protocol/history'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import type { Call, Params, Result } from '../../../shared/protocol/methods'
import { type Pane, type PaneId, randomId } from '../../../shared/protocol/pane'
import { LOCAL_HOST } from '../../../shared/protocol/state'
import { UPLOAD_PIECE_BYTES } from '../../../shared/protocol/uploads'
import { exportTranscript } from '../../../shared/text/transcript-export'
import { agentName } from '../../agents/lookup'
import { maskSecretsIn } from '../../base/secrets'
import type { RoutedMethod } from '../caller'
import { carry, discardParcel } from './courier'
import type { Hosts } from './hosts'
import { planMove, requirePossible } from './move-plan'

type CallAny = Call<RoutedMethod>

const HEADING = 'Carry on with: '
const IN_BRIEF = { title: 80, first: 4000, later: 600, answer: 3000, prompts: 15, files: 30 }

async function sessionOf(call: CallAny, { host, agent, sessionId }: Pane): Promise<SessionSummary> {
  const list =
    agent && sessionId
      ? await call('history.list', { host, agent, named: sessionId, fresh: true })
      : null
  const [session] = list?.sessions ?? []
  if (session) return session
  const why = !agent
    ? 'That pane has no agent.'
    : 'It has had no turn, or Reprise cannot read its store.'
  throw new HostError('invalid', `There is no conversation to hand over. ${why}`)
}

async function* entriesOf(call: CallAny, session: SessionSummary): AsyncGenerator<TranscriptEntry> {
  for (let from: number | null = 0; from !== null; ) {
    const page: Result<'history.read'> = await call('history.read', {
      host: session.host,
      session: keyOf(session),
      from,
    })
    yield* page.entries
    from = page.after
  }
}

function clipped(text: string, length: number): string {
  const plain = text.replace(/[^\P{Cc}\n\t]/gu, ' ').trim()
  return plain.length > length ? `${plain.slice(0, length).toWellFormed()} […]` : plain
}

export async function draftBrief(call: CallAny, pane: Pane): Promise<string> {
  const prompts: string[] = []
  let answer = ''
  const session = await sessionOf(call, pane)
  // An agent may file a provider's refusal as a message of its own.
  const turns = await call('pane.turns', { pane: pane.id })
  const isError = (text: string): boolean =>
    turns.some(({ failure }) => failure?.message && text.startsWith(failure.message))
  for await (const { role, text } of entriesOf(call, session)) {
    if (role === 'user')
      prompts.push(clipped(text, prompts.length === 0 ? IN_BRIEF.first : IN_BRIEF.later))
    if (role === 'assistant' && !isError(text)) answer = text
  }
  const [first = '', ...later] = prompts
  const changes = await call('git.changes', { host: pane.host, cwd: pane.cwd }).catch(() => null)
  const files = changes?.files.map(({ path }) => path) ?? []
  const listOf = (items: string[]): string =>
    items.map((item) => `- ${item.replaceAll('\n', '\n  ')}`).join('\n')
  const failure =
    pane.lastTurn?.outcome === 'failed' && (pane.lastTurn.failure?.message ?? 'an error')
  const parts = [
    // The new conversation's title is taken from its first words.
    `${HEADING}${clipped(pane.name ?? session.title, IN_BRIEF.title).replace(HEADING, '')}`,
    `You are taking over work that ${agentName(pane.agent ?? '')} began. Its changes are in your folder.`,
    `I first asked:\n${first}`,
    later.length > 0 &&
      `Then${later.length > IN_BRIEF.prompts ? ', most recently' : ''}:\n${listOf(later.slice(-IN_BRIEF.prompts))}`,
    answer && `Its last message:\n${clipped(answer, IN_BRIEF.answer)}`,
    failure && `Its last turn did not finish: ${failure}`,
    files.length > 0 &&
      `Changed files${files.length > IN_BRIEF.files ? ', among others' : ''}:\n${listOf(files.slice(0, IN_BRIEF.files).map((file) => clipped(file, 300)))}`,
    'Check how things stand, and carry on from there.',
  ]
  return maskSecretsIn(parts.filter(Boolean).join('\n\n'))
}

/** @returns the upload's id */
async function uploadConversation(
  call: CallAny,
  session: SessionSummary,
  host: string,
): Promise<string> {
  const read = (from: number): Promise<Result<'history.read'>> =>
    call('history.read', { host: session.host, session: keyOf(session), from })
  const parts: Buffer[] = []
  for await (const text of exportTranscript(session, 'markdown', agentName(session.agent), read))
    parts.push(Buffer.from(text))
  const bytes = Buffer.concat(parts)
  const upload = { host, uploadId: randomId('m'), size: bytes.length }
  for (let offset = 0; offset < bytes.length; offset += UPLOAD_PIECE_BYTES)
    await call('handover.upload', {
      ...upload,
      offset,
      base64: bytes.subarray(offset, offset + UPLOAD_PIECE_BYTES).toString('base64'),
    })
  return upload.uploadId
}

async function sendFiles(
  hosts: Hosts,
  pane: Pane,
  to: string,
  cwd: string | undefined,
): Promise<{ cwd: string; warnings: string[] }> {
  const plan = await planMove(hosts, pane, to, cwd, true)
  requirePossible(plan)
  const route = hosts.route(pane.host, to, randomId('m'))
  const { parcel } = route
  try {
    const { size, digest } = await route.from.call('parcel.pack', {
      paneId: pane.id,
      parcel,
      purpose: 'handover',
      haves: plan.haves,
      base: null,
      stamp: '',
    })
    await carry({ ...route, size }, new AbortController().signal, () => {})
    const folder = await route.to.call('handover.unpack', {
      parcel,
      size,
      digest,
      cwd,
      folders: hosts.foldersOn(to),
    })
    return { cwd: folder, warnings: plan.warnings }
  } finally {
    discardParcel(parcel, route.from, route.to)
  }
}

/** Or a Continue that waits for a limit to reset would set two agents on the same work. @returns what to say */
async function pauseQueue(call: CallAny, pane: PaneId): Promise<string[]> {
  try {
    const { queue } = await call('pane.get', { pane })
    if (!queue?.prompts.length) return []
    await call('queue.pause', { pane, isPaused: true })
    return ["The old pane's queue is paused, so that two agents do not do the same work."]
  } catch (error) {
    return [`The old pane's queue could not be paused. ${messageOf(error)}`]
  }
}

export async function handOver(
  hosts: Hosts,
  call: CallAny,
  pane: Pane,
  request: Params<'pane.handover'>,
): Promise<Result<'pane.handover'>> {
  const { id, agent, launcher, focus, to = pane.host } = request
  const isHere = to === pane.host
  if (pane.status === 'working' || pane.status === 'waiting')
    throw new HostError(
      'failed',
      'That agent is in the middle of a turn. Let it end, or stop it, first.',
    )
  if (request.brief?.trim() === '')
    throw new HostError(
      'invalid',
      'The brief is empty. Write one, or give none to have it drafted.',
    )
  const refusal = hosts.refusalOf(to, null)
  if (refusal) throw new HostError('failed', refusal.message)
  const there = (await call('agents.list', { host: to })).find((one) => one.id === agent)
  if (!there) throw new HostError('not-found', `There is no agent "${agent}".`)
  if (!there.path && !launcher)
    throw new HostError(
      'not-found',
      `${there.name} was not found${to === LOCAL_HOST ? '' : ` on ${to}`}. Install it with ${there.installHint}.`,
    )

  // Its last write can trail its last hook.
  await call('pane.turns', { pane: pane.id })
  const session = await sessionOf(call, pane)
  const brief = request.brief?.trim() ?? (await draftBrief(call, pane))
  const { cwd, warnings } = isHere
    ? { cwd: request.cwd ?? pane.cwd, warnings: [] }
    : await sendFiles(hosts, pane, to, request.cwd)
  const moved = cwd === pane.cwd ? '' : `\n\nThe work was in ${pane.cwd}, and is now in ${cwd} .`
  const opened = await call('handover.start', {
    ...{ id, host: to, cwd, agent, launcher, focus, brief: brief + moved },
    split: isHere ? { pane: pane.id, direction: 'row' } : undefined,
    upload: await uploadConversation(call, session, to),
    from: { host: pane.host, agent: session.agent, id: session.id, title: session.title },
  })
  return { ...opened, warnings: [...warnings, ...(await pauseQueue(call, pane.id))] }
}
