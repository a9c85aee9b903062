// Puts a session that came from another machine into an agent's store here. Only the files that the
// agent's own layout names are copied, whatever else the parcel has. Runs in a helper process.
import { existsSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { SessionKey } from '../../../../shared/protocol/history'
import type { Invocation } from '../../../agents/descriptor'
import type { Mark } from '../../../agents/keeping-contract'
import { copyWithin } from '../../../agents/kit/copy-files'
import { requireAgent } from '../../../agents/lookup'
import type { Lack, SessionMoving } from '../../../agents/moving-contract'
import { makePrivateFolder } from '../../../base/files'
import { historyOf, placeOf } from '../copy-files'
import { findKeptCopy, keepingOf, newPlaceAside } from '../kept-copy'

export interface InstallRequest {
  /** Where the session is to be. */
  key: SessionKey
  /** The folder of kept copies. */
  shelf: string
  /** The session as it arrived, laid out as a store. It is only read. */
  arrived: string
  scratch: string
  /** The agent, in the folder in which it will resume. */
  invocation: Invocation
  marks: Mark[]
  /** How far this store had got when the session was last here, if it has been. */
  markWhenLeft: Mark | null
  note: string
}

export interface Installed {
  /** For each of the marks, whether what arrived has it. */
  reached: boolean[]
  /** Covers all that the store now has of the session. */
  mark: Mark
  /** Where the turns are that were taken here while the session was away. */
  otherLine: string | null
  isTold: boolean
}

function movingOf(agent: string): SessionMoving {
  const { moving, name } = requireAgent(agent)
  if (typeof moving !== 'object')
    throw new Error(`This version of Reprise cannot move sessions of ${name}.`)
  return moving
}

export function providerOf({ key }: { key: SessionKey }): string | null {
  return movingOf(key.agent).providerOf?.(key) ?? null
}

export function lacksOf(request: {
  agent: string
  invocation: Invocation
  store: string
  provider: string | null
}): Lack[] {
  const { moving } = requireAgent(request.agent)
  return (
    (typeof moving === 'object' &&
      moving.lacks?.(request.invocation, request.store, request.provider)) ||
    []
  )
}

/** Whether a copy of the session from an earlier stay has anything that the arriving one lacks. */
function hasGoneOn({ key, scratch, markWhenLeft }: InstallRequest, store: string): boolean {
  const keeping = keepingOf(key.agent)
  const mark = keeping.mark({ id: key.id, store }, null)
  return mark !== markWhenLeft && !keeping.reached({ id: key.id, store: scratch }, [mark])[0]
}

/** Sets aside what has gone on here, and clears away what would pass for a second session. */
async function makeRoom(request: InstallRequest, moving: SessionMoving): Promise<string | null> {
  const { key, invocation } = request
  const history = historyOf(key.agent)
  const aside = newPlaceAside(placeOf(request), 'other-line')
  const isInStore =
    (await requireAgent(key.agent).findSession(key, invocation.env)).kind === 'found'
  const isOtherLine = isInStore && hasGoneOn(request, key.store)
  const kept = findKeptCopy(request)
  if (isOtherLine) {
    makePrivateFolder(aside)
    history.copy(key, aside)
  } else if (kept && hasGoneOn(request, kept.folder)) {
    makePrivateFolder(dirname(aside))
    renameSync(kept.folder, aside)
  }
  // Left there, the old copy would be taken for one that the store has fallen behind.
  for (const name of ['copy.json', 'store'])
    rmSync(join(placeOf(request), name), { recursive: true, force: true })
  if (isInStore && (isOtherLine || moving.isFiledByFolder))
    await history.remove(key, [key.id], invocation)
  return existsSync(aside) ? aside : null
}

export async function installSession(request: InstallRequest): Promise<Installed> {
  const { key, arrived, scratch, invocation, marks, note } = request
  const agent = requireAgent(key.agent)
  const [keeping, moving] = [keepingOf(key.agent), movingOf(key.agent)]
  const incoming = { id: key.id, store: scratch }
  try {
    rmSync(scratch, { recursive: true, force: true })
    copyWithin([arrived], arrived, scratch)
    if ((await agent.findSession(incoming, invocation.env)).kind !== 'found')
      throw new Error(`The parcel does not hold ${agent.name}'s session ${key.id}.`)
    const reached = keeping.reached(incoming, marks)
    moving.refile?.(incoming, invocation.cwd, key.store, invocation)

    makePrivateFolder(key.store)
    const otherLine = await makeRoom(request, moving)
    historyOf(key.agent).copy(incoming, key.store)
    if (!keeping.reached(key, [keeping.mark(incoming, null)])[0])
      throw new Error(`${key.store} did not take all of session ${key.id}.`)
    agent.moveSession?.(key, invocation.cwd, true)
    moving.register?.(key)
    moving.tell?.(key, note)
    keeping.sync(key)
    return { reached, mark: keeping.mark(key, null), otherLine, isTold: moving.tell !== undefined }
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}
