// From transcripts and the user's notes to the list that clients see.

import {
  idsOf,
  type SessionKey,
  type SessionSummary,
  type UnknownFile,
} from '../../../../shared/protocol/history'
import { LOCAL_HOST } from '../../../../shared/protocol/state'
import { timeOf } from '../../../agents/kit/times'
import { findAgent } from '../../../agents/lookup'
import { cleanTitle } from '../../../base/titles'
import type { SessionNote } from '../../store/records'
import { isNotUnderstood, type Transcript } from './catalogue'

/** The part of a note that the list needs. */
export type ShownNote = Omit<SessionNote, 'ran'> & { cwd: string | null }

export interface Listed {
  transcript: Transcript
  summary: SessionSummary
  /** The transcript's row in the index. */
  row: number
  at: number
  /** The conversation that it folds under, or itself. */
  root: Listed
}

const NOTES_ONLY = 'It is a file of notes, not a conversation.'
const CHILD = 'It is part of another conversation.'

function refusingAll(why: string): SessionSummary['refusals'] {
  return { resume: why, ask: why, rename: why, pin: why, delete: why }
}

function listOne(
  transcript: Transcript,
  noteOf: (key: SessionKey) => ShownNote | undefined,
): Listed | null {
  const { agent, store, stored, read, onlyKept } = transcript
  const { facts: outside = {}, ids } = stored
  const own = ids.flatMap((id) => noteOf({ agent, store, id }) ?? [])
  const at = read.lastAt ?? timeOf(stored.changedAt) ?? 0
  // Something may write a deleted session's file again. Only a new turn brings it back.
  if (!read.hasMessages || own.some(({ deletedAt }) => deletedAt !== null && at <= deletedAt))
    return null

  const name = cleanTitle(outside.name ?? read.facts.name)
  const renamed = own.findLast((note) => note.renamed)?.renamed
  // A name that was given in the agent since then is the newer one.
  const replaced = renamed ? [null, cleanTitle(renamed.to), ...renamed.over] : []
  const chosen = renamed && replaced.includes(name) ? renamed.to : name
  const unresumable = outside.unresumable ?? read.facts.unresumable
  const refusals: SessionSummary['refusals'] = unresumable
    ? { resume: unresumable, ask: unresumable }
    : {}
  if (!findAgent(agent)?.oneShot) refusals.ask ??= 'This agent has no way to run a single turn.'
  const summary: SessionSummary = {
    id: ids.at(-1) ?? ids[0],
    agent,
    host: LOCAL_HOST,
    store,
    kind: stored.kind ?? 'session',
    earlierIds: ids.slice(0, -1),
    title:
      chosen ??
      cleanTitle(outside.title ?? read.facts.title) ??
      read.firstPrompt ??
      read.firstCommand ??
      'Untitled',
    cwd: outside.cwd ?? read.facts.cwd ?? own.findLast(({ cwd }) => cwd)?.cwd ?? null,
    updatedAt: new Date(at).toISOString(),
    pinned: own.some(({ pinned }) => pinned),
    onlyKept,
    refusals: stored.kind === 'memory' ? refusingAll(NOTES_ONLY) : refusals,
    children: [],
  }
  if (read.damagedLines > 0) summary.damagedLines = read.damagedLines
  if (read.isCut) summary.isCut = true
  const handedFrom = own.find((note) => note.handedFrom)?.handedFrom
  if (handedFrom) summary.handedFrom = handedFrom
  const movedTo = own.at(-1)?.movedTo
  if (movedTo) summary.movedTo = movedTo
  const listed = { transcript, summary, at, row: transcript.row ?? 0 } as Listed
  listed.root = listed
  return listed
}

export class Listing {
  /** Pinned sessions first, then the latest. Children and memory files are among them. */
  readonly all: Listed[]
  /** Transcripts that were read, and gave nothing that could be listed. */
  readonly unknown: UnknownFile[]
  private readonly byKey = new Map<string, Listed>()

  /** @param nameOf gives the same text for every path to a session's store */
  constructor(
    transcripts: Transcript[],
    notes: ShownNote[],
    private readonly nameOf: (key: SessionKey) => string,
  ) {
    const byName = new Map(notes.map((note) => [nameOf(note), note]))
    const noteOf = (key: SessionKey): ShownNote | undefined =>
      byName.size > 0 ? byName.get(nameOf(key)) : undefined
    this.all = transcripts.flatMap((transcript) => listOne(transcript, noteOf) ?? [])
    this.unknown = transcripts
      .filter(isNotUnderstood)
      .map(({ agent, stored }) => ({ agent, path: stored.file }))
    this.all.sort((a, b) => Number(b.summary.pinned) - Number(a.summary.pinned) || b.at - a.at)
    for (const listed of this.all) {
      const { agent, store } = listed.summary
      for (const id of idsOf(listed.summary)) this.byKey.set(nameOf({ agent, store, id }), listed)
    }
    for (const listed of this.all) {
      listed.root = this.rootOf(listed)
      if (listed.root === listed) continue
      listed.summary.refusals = refusingAll(CHILD)
      listed.root.summary.children.push(listed.summary)
    }
  }

  /** By any id that the conversation has had. */
  find(key: SessionKey): Listed | undefined {
    return this.byKey.get(this.nameOf(key))
  }

  /** A child whose parent has gone stands alone, so that it can still be found and deleted. */
  private rootOf(listed: Listed): Listed {
    const line = [listed]
    for (let last = listed; ; ) {
      const { agent, store, stored, read } = last.transcript
      const id = stored.facts?.parentId ?? read.facts.parentId
      const parent = id === undefined ? undefined : this.find({ agent, store, id })
      if (!parent) return last
      if (line.includes(parent)) return listed
      line.push(parent)
      last = parent
    }
  }
}
