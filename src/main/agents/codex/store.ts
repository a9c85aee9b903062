// Codex's store: where it is, and how a thread is found in it.

import { existsSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { homeOf } from '../kit/environment'
import { isCutShort, isPacked, otherName } from '../kit/file-bytes'
import { namesIn } from '../kit/files'
import { type JsonlStore, jsonlStore } from '../kit/jsonl-store'
import { type Place, type StoreVariables, storeAbove, storeNamedBy } from '../kit/store-location'
import { remove, rename } from './changes'
import { lastPathOf } from './databases'
import { threadCopier, threadKeeping, wasDeleted } from './keeping'
import { headerOf, isCut, lineageOf, tipOf } from './lineage'
import { fingerprintThread, readThread } from './reading'
import { DATE_LEVELS, parseName, type Rollout, RolloutFinder } from './rollouts'
import { filesOf, listThreads } from './threads'
import { titleLineOf, titlesFile } from './titles'
import { usageIn } from './tokens'
import { interpret, isContext } from './transcript'

export function storeOf(place: Place): string {
  return storeNamedBy('CODEX_HOME', '.codex', place)
}

export function storeHolding(transcript: string): string | null {
  return storeAbove(transcript, 'sessions', DATE_LEVELS)
}

export function storeVariables(store: string | null, place: Place): StoreVariables {
  const isImplied = store === resolve(homeOf(place.env), '.codex') && store === storeOf(place)
  return { env: store === null || isImplied ? {} : { CODEX_HOME: store } }
}

function resumableTip(finder: RolloutFinder, id: string): Rollout | undefined {
  return tipOf(finder.ofThread(id).filter(({ isArchived }) => !isArchived))
}

/** The rollout in which the thread goes on. */
export function findTranscript(store: string, id: string): string | null {
  return resumableTip(new RolloutFinder(store), id)?.file ?? null
}

/** Only its transcript tells a side chat or a subagent (`aside`) from a fork. */
export function kindOfThread(transcript: string): 'main' | 'aside' | 'unknown' {
  try {
    const header = headerOf(transcript)
    if (!header) return 'unknown'
    return (header.thread_source ?? 'user') === 'user' ? 'main' : 'aside'
  } catch {
    return 'unknown'
  }
}

/** Names the rollout with earlier turns for want of which Codex would refuse to resume the thread. */
function lackingAncestor(store: string, id: string): string | null {
  const finder = new RolloutFinder(store)
  const tip = resumableTip(finder, id)
  if (!tip) return null
  const { links, lost } = lineageOf(finder, tip)
  if (lost) return `${lastPathOf(store, lost) ?? `rollout-*${lost}.jsonl`}, which has gone`
  const cut = links.find(isCut)
  return cut ? `${cut.file}, which has been cut` : null
}

/** The compressed file that Codex passes over for this plain one. */
function hiddenBy(transcript: string): string | null {
  const packed = otherName(transcript)
  return isPacked(packed) && existsSync(packed) ? packed : null
}

function doubtAbout(transcript: string): string | null {
  if (isCutShort(transcript))
    return `${transcript} is cut short or damaged. Any turns after that point are missing from it.`
  const hidden = hiddenBy(transcript)
  return hidden && `${hidden} is not read, since Codex takes the plain file beside it.`
}

const rollouts = jsonlStore({
  usageIn,
  storeOf,
  isStore: (folder) =>
    existsSync(titlesFile(folder)) ||
    namesIn(join(folder, 'sessions')).some((name) => /^\d{4}$/.test(name)),
  list: listThreads,
  interpret,
  isContext,
  transcriptsOf: ({ store, id }) => [findTranscript(store, id) ?? []].flat(),
  // A fork or a rewind needs no turn of its own.
  isResumable: (transcript, { id }) =>
    headerOf(transcript)?.id === id || hiddenBy(transcript) !== null,
  doubtAbout,
  outOfReach(transcript, { store, id }) {
    if (headerOf(transcript)?.id !== id)
      return `${transcript}, which hides ${hiddenBy(transcript)} from Codex until it is moved away`
    const lacking = lackingAncestor(store, id)
    return lacking && `${join(store, 'sessions')} in full: its earlier turns are in ${lacking}`
  },
  titleOf: (_, { store, id }) => titleLineOf(store, id)?.thread_name,
  searched: ({ store }) => join(store, 'sessions'),
  filesOf,
  // By id, since archiving moves a rollout to another folder.
  lacks: ({ file, toStore }) =>
    !new RolloutFinder(toStore).byId(parseName(basename(file))?.id ?? ''),
  wasDeleted,
  rename,
  remove,
})

export const sessions: JsonlStore = {
  ...rollouts,
  history: {
    ...rollouts.history,
    read: readThread,
    fingerprint: fingerprintThread,
    copy: threadCopier(rollouts),
  },
  keeping: threadKeeping(rollouts.keeping),
}
