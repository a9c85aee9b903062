// A deleted session's place in the trash. `store` is the session as its agent had it. `kept` has its
// kept copies, each moved there whole, since they may hold turns that the agent's store had lost.
// All of this touches the agent's store, and so runs only in a helper process.
import { createHash, randomUUID } from 'node:crypto'
import { copyFileSync, existsSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { keyOf, type SessionKey } from '../../../shared/protocol/history'
import type { StoredSession } from '../../agents/history-contract'
import type { Standing } from '../../agents/keeping-contract'
import { namesIn } from '../../agents/kit/files'
import { makePrivateFolder, syncFile, syncFolder } from '../../base/files'
import {
  type CopyAddress,
  findCopy,
  historyOf,
  listCopies,
  placeOf,
  putCopyBack,
  type SessionCopy,
  writeLabel,
} from './copy-files'
import { asideFolderOf, findKeptCopy, keepingOf, newPlaceAside } from './kept-copy'

export interface TrashAddress extends CopyAddress {
  keptShelf: string
}

export interface Deletion {
  title: string | null
  /** All of the conversation's ids, oldest first. */
  ids: string[]
  childIds: string[]
  /** The agent's store lacks the session, so its latest kept copy stands in. */
  onlyKept: boolean
}

function move(from: string, to: string): void {
  makePrivateFolder(dirname(to))
  renameSync(from, to)
  for (const folder of [dirname(to), dirname(dirname(to)), dirname(from)]) syncFolder(folder)
}

function standingOf({ agent, id }: SessionKey, store: string, copyStore: string): Standing {
  return keepingOf(agent).compare({ id, store }, copyStore, 'whole')
}

function digestOf(agent: string, session: StoredSession): string {
  const hash = createHash('sha256')
  for (const { entries = [] } of historyOf(agent).read(session, 0))
    for (const entry of entries) hash.update(JSON.stringify(entry))
  return hash.digest('hex')
}

/** Whether the copy has all that a resume needs, and reads as the original does. */
function isWhole(key: SessionKey, childIds: string[], from: string, copyStore: string): boolean {
  const { agent, id } = key
  const [history, keeping] = [historyOf(agent), keepingOf(agent)]
  const [originals, copied] = [from, copyStore].map((store) =>
    history
      .scan(store)
      .sessions.filter(({ ids }) => [id, ...childIds].some((one) => ids.includes(one))),
  )
  const digests = new Set(copied?.map((one) => digestOf(agent, one)))
  const isCopied = ({ ids }: StoredSession): boolean =>
    ids.includes(id) || Boolean(copied?.some((one) => one.ids[0] === ids[0]))
  const wanted = originals?.filter(isCopied) ?? []
  const mark = keeping.mark({ id, store: from }, null)
  const reaches = (store: string): boolean | undefined => keeping.reached({ id, store }, [mark])[0]
  return (
    wanted.length > 0 &&
    wanted.every((one) => digests.has(digestOf(agent, one))) &&
    reaches(copyStore) === reaches(from) &&
    // The sides are swapped: the question is whether the copy lacks anything.
    standingOf(key, copyStore, from) === 'current'
  )
}

function newKeptPlace(place: string): string {
  return join(place, 'kept', randomUUID())
}

/** Takes nothing from the agent's store. Throws, having changed nothing, unless the copy is whole. */
export function fillTrash(request: TrashAddress & Deletion): void {
  const { key, keptShelf, title, ids, childIds, onlyKept } = request
  const place = placeOf(request)
  const addresses = ids.map((id) => ({ shelf: keptShelf, key: { ...key, id } }))
  const from = onlyKept
    ? addresses.flatMap((one) => findKeptCopy(one) ?? []).at(-1)?.folder
    : key.store
  if (!from) throw new Error('its kept copy has gone.')

  const draft = join(place, 'draft')
  const isNew = !existsSync(place)
  try {
    rmSync(draft, { recursive: true, force: true })
    makePrivateFolder(draft)
    historyOf(key.agent).copy({ id: key.id, store: from }, draft)
    if (!isWhole(key, childIds, from, draft))
      throw new Error('its copy in the trash did not read back whole.')
  } catch (error) {
    rmSync(isNew ? place : draft, { recursive: true, force: true })
    throw error
  }

  // An earlier delete of the same session may have been of more turns.
  const earlier = findCopy(request)
  if (earlier && existsSync(earlier.folder)) {
    const asKept = newKeptPlace(place)
    makePrivateFolder(asKept)
    copyFileSync(join(place, 'copy.json'), join(asKept, 'copy.json'))
    syncFile(join(asKept, 'copy.json'))
    move(earlier.folder, join(asKept, 'store'))
  }
  rmSync(join(place, 'store'), { recursive: true, force: true })
  move(draft, join(place, 'store'))
  writeLabel(request, { title })

  // Kept copies go before the session does, so that no crash can lead to its being put back.
  for (const address of addresses.filter((one) => existsSync(placeOf(one)))) {
    if (!findCopy(address)) writeLabel(address, { title })
    move(placeOf(address), newKeptPlace(place))
  }
}

/** Gives the deleted session the turns that its store had already lost. */
function mendFrom(kept: SessionCopy, deleted: SessionCopy): void {
  if (!existsSync(kept.folder) || standingOf(kept, deleted.folder, kept.folder) !== 'behind') return
  const session = { id: kept.id, store: deleted.folder }
  historyOf(kept.agent).copy(session, newPlaceAside(dirname(kept.folder), 'damaged'))
  keepingOf(kept.agent).mend(session, kept.folder)
}

/** Where the session has a kept copy again, the older one is set aside, unless it adds nothing. */
function returnKept(kept: SessionCopy, keptShelf: string): void {
  const [from, to] = [dirname(kept.folder), placeOf({ shelf: keptShelf, key: keyOf(kept) })]
  if (!existsSync(to)) {
    move(from, to)
    return
  }
  for (const name of namesIn(asideFolderOf(from)))
    move(join(asideFolderOf(from), name), join(asideFolderOf(to), name))
  if (existsSync(kept.folder) && standingOf(kept, kept.store, kept.folder) !== 'current')
    move(kept.folder, `${newPlaceAside(to, 'other-line')}-${randomUUID()}`)
}

export interface Presence {
  /** The store has the session again, as from a backup, or still has some of it. */
  isInStore: boolean
  /** What has it open, worded to follow "open in". */
  holder: string | null
}

/** Puts the session and its kept copies back. The trash is emptied only once the store has it all. */
export function emptyIntoStore(request: TrashAddress & Presence): void {
  const { key, keptShelf, isInStore, holder } = request
  const [place, deleted] = [placeOf(request), findCopy(request)]
  if (!deleted) throw new Error(`There is no copy of session ${key.id}.`)
  const keeping = keepingOf(key.agent)
  const copies = listCopies(join(place, 'kept')).sort((a, b) => b.madeAt - a.madeAt)
  for (const kept of copies) mendFrom(kept, deleted)

  const standing = isInStore ? standingOf(key, key.store, deleted.folder) : 'behind'
  const stays = `The deleted one stays in ${deleted.folder}.`
  if (standing === 'diverged')
    throw new Error(`it is in its store again, with other turns. ${stays}`)
  if (standing === 'behind') {
    if (holder) throw new Error(`it is open in ${holder}, with fewer turns. Quit it there first.`)
    const marks = [keeping.mark({ id: key.id, store: deleted.folder }, null)]
    const reaches = (store: string): boolean | undefined =>
      keeping.reached({ id: key.id, store }, marks)[0]
    const covered = copies.filter(
      (kept) =>
        existsSync(kept.folder) && standingOf(kept, deleted.folder, kept.folder) === 'current',
    )
    putCopyBack(request, deleted)
    if (reaches(key.store) !== reaches(deleted.folder))
      throw new Error(`its store did not read back whole. ${stays}`)
    // Rows may have come back under new ids, which a comparison would take for other turns.
    for (const kept of covered) keeping.advance(kept, kept.folder, 'whole')
  }
  for (const kept of copies) returnKept(kept, keptShelf)
  // The label goes first, so that a place that is half removed is not offered again.
  rmSync(join(place, 'copy.json'))
  rmSync(place, { recursive: true, force: true })
}
