// Makes a pane of a parcel's files: a worktree, the session in its agent's store, and a record.

import { existsSync } from 'node:fs'
import { mkdir, readFile, rm } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join, normalize } from 'node:path'
import { isInFolder } from '../../../shared/protocol/history'
import { HostError } from '../../../shared/protocol/messages'
import { requireAgent } from '../../agents/lookup'
import { filesIn } from '../agent-stores/parcels/unpack'
import { type Carried, catchUp, openCarried } from '../git/carry'
import { beginClone } from '../git/clones'
import type { Checkout, Git } from '../git/git'
import { syncCheckout } from '../git/object-sync'
import { intentOf } from '../launch/intent'
import type { LivePane } from '../pane/live-pane'
import { folderOf } from '../store/record-labels'
import { newPaneRecord, type PaneRecord } from '../store/records'
import type { Ledger } from '../store/turns'
import { destinationOf, launchHere, partsBelow } from './arrival-plan'
import { IN_PARCEL, type Manifest, readManifest, readTables } from './manifest'
import type { MoveNeeds } from './needs'

export interface Arrival {
  manifest: Manifest
  /** The folder of the parcel's files. */
  files: string
  cwd?: string
  folders: string[]
  /** Gives a clone the parcel's commits. */
  takeCommits(git: Git, carried: Carried): Promise<void>
}

/** Checks a parcel whole, and only then writes its files into `place`. */
export async function openParcel(
  { sources, parcels }: MoveNeeds,
  {
    parcel,
    size,
    digest,
    paneId,
  }: { parcel: string; size: number; digest: string; paneId?: string },
  place: string,
): Promise<Pick<Arrival, 'manifest' | 'files'>> {
  const file = await parcels.fileOf(parcel)
  const manifest = readManifest(await sources.stores.parcels.check({ file, place, size, digest }))
  if (paneId && manifest.summary.paneId !== paneId)
    throw new HostError(
      'failed',
      'The parcel was refused, and nothing of it was used: it is of another pane.',
    )
  await sources.stores.parcels.apply(file, place)
  return { manifest, files: filesIn(place) }
}

export function bundleIn(files: string): string {
  return join(files, IN_PARCEL.pane, IN_PARCEL.bundle)
}

/** The worktree that the pane left here, if nobody has worked in it since. */
async function returnTo(
  needs: MoveNeeds,
  clone: Checkout,
  paneId: string,
  carried: Carried,
): Promise<Checkout | null> {
  const { tree } = needs.berths.of(paneId)
  const left =
    tree && existsSync(tree.root)
      ? await needs.repositories.find(tree.root).catch(() => null)
      : null
  if (!tree || left?.root !== tree.root || left.commonDir !== clone.commonDir) return null
  const isInUse = needs.panes
    .all()
    .some(
      ({ id, agent, record }) =>
        id !== paneId && agent && isInFolder(folderOf(record), normalize(left.root)),
    )
  return !isInUse && (await catchUp(left, paneId, tree.commit, carried)) ? left : null
}

/** @param returns the pane itself is coming, so its earlier worktree may serve again */
export async function unpackFiles(
  needs: MoveNeeds,
  arrival: Arrival,
  returns: boolean,
): Promise<{ to: string; cwd: string }> {
  const { repositories, berths } = needs
  const { summary, carried } = arrival.manifest
  const { repository, paneId } = summary
  const { folder, clone: found } = await destinationOf(needs, summary, arrival)
  if (!repository || !carried) {
    await mkdir(folder, { recursive: true })
    return { to: folder, cwd: folder }
  }
  const clone = found ?? (await beginClone(await repositories.gitIn(homedir()), folder, repository))
  await arrival.takeCommits(clone.git, carried).catch(async (error: unknown) => {
    if (!found) await rm(clone.commonDir, { recursive: true, force: true })
    throw error
  })
  const { root } = await repositories.change(clone.root, async (checkout) => {
    const opened =
      (returns && (await returnTo(needs, checkout, paneId, carried))) ||
      (await openCarried(checkout, carried))
    await syncCheckout(opened)
    return opened
  })
  if (returns) berths.change(paneId, { tree: { root, commit: carried.commit } })
  const inside = join(
    root,
    ...(isInFolder(summary.cwd, repository.root) ? partsBelow(summary.cwd, repository.root) : []),
  )
  return { to: normalize(root), cwd: existsSync(inside) ? inside : normalize(root) }
}

/** A turn that was under way when the parcel was packed has been cut off. */
function asArrived(turns: Ledger, at: number): Ledger {
  return turns.map((turn) =>
    turn.endedAt === null
      ? { ...turn, endedAt: at, outcome: 'interrupted', wasCutOff: true }
      : turn,
  )
}

/** Opens the pane, with no process yet. @returns it, and what the user should know */
export async function unpackPane(
  needs: MoveNeeds,
  arrival: Arrival,
  { args, transit }: { args: string[] | null; transit?: PaneRecord['transit'] },
): Promise<{ pane: LivePane; warnings: string[] }> {
  const { sources, history, berths, panes, paths, parcels } = needs
  const { manifest, files } = arrival
  const { summary, session, machine, at } = manifest
  const { paneId } = summary
  const agent = requireAgent(summary.agent)
  const tables = await readTables(files)
  const roots = await unpackFiles(needs, arrival, true)
  const launch = await launchHere(needs, summary, args, roots)
  const { invocation } = intentOf(
    launch,
    agent,
    sources.settings(),
    await sources.login.inFolder(roots.cwd),
  )
  const store = await sources.stores.storeOf(agent, invocation)
  const warnings: string[] = []
  let turns = asArrived(tables.turns, at)

  if (session) {
    const key = { agent: agent.id, store, id: session.id }
    const holder = panes
      .all()
      .find(({ record }) => record.session?.id === key.id && record.launch?.agent === agent.id)
    if (holder?.agent)
      throw new HostError(
        'failed',
        `Session ${key.id} is open in another pane there, ${holder.id}. Close that first.`,
      )
    const marked = turns.filter(({ sessionId, mark }) => sessionId === key.id && mark !== null)
    const known = berths.of(paneId).session
    const oldFolder = summary.repository?.root ?? summary.cwd
    const cameAlong = manifest.carried
      ? 'The files came along, except those that Git ignores.'
      : 'No file came along.'
    const note =
      `This conversation has moved to another machine. Its folder was ${oldFolder}, and is now ${roots.to}. ${cameAlong} ` +
      'Use the new folder, also where earlier messages name the old one.'
    if (transit) await history.note(key, { movedTo: transit.peer })
    const scratch = join(await parcels.folderOf(`store-${paneId}`), 'store')
    const { reached, mark, otherLine } = await history.inTurn(key, () =>
      sources.stores.parcels.install({
        ...{
          key,
          shelf: paths.kept,
          arrived: join(files, IN_PARCEL.store),
          scratch,
          invocation,
          note,
        },
        marks: marked.flatMap((turn) => turn.mark ?? []),
        markWhenLeft: known?.id === key.id ? known.mark : null,
      }),
    )
    berths.change(paneId, { session: { id: key.id, mark } })
    // A mark may cover bytes that name the old folder. Those that held there are held by the new one.
    const held = marked.filter((_, index) => reached[index])
    turns = turns.map((turn) =>
      held.includes(turn) ? { ...turn, mark, markedAt: Date.now() } : turn,
    )
    if (otherLine)
      warnings.push(
        `This conversation had also gone on here. The pane has the line from ${machine}, and the other is kept in ${otherLine}`,
      )
  }

  const wasCutOff = tables.turns.at(-1)?.endedAt === null
  const record = newPaneRecord({
    ...manifest.record,
    ...{ id: paneId, cwd: roots.cwd, launch, transit, cutOff: manifest.record.cutOff || wasCutOff },
    session: session && { ...session, store },
    ...(warnings.length > 0 && {
      doubt: { message: warnings.join(' '), sessionId: session?.id ?? null },
    }),
    // The lost machine may have sent these after its last copy.
    ...(!transit && tables.queue.length > 0 && { queuePause: 'user' }),
  })
  const screen = await readFile(join(files, IN_PARCEL.pane, IN_PARCEL.screen)).catch(() => null)
  const pane = await panes.addWhole(record, { turns, queue: transit ? [] : tables.queue }, screen)
  return { pane, warnings }
}
