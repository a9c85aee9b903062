// Where a pane from another machine would go here, how it would be started, and what it would lack.
import { accessSync, constants, existsSync, readdirSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, sep } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { isInFolder } from '../../../shared/protocol/history'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import type { Params, Result } from '../../../shared/protocol/methods'
import type { PaneSummary } from '../../../shared/protocol/moves'
import { tasksFolderOf } from '../../../shared/protocol/task-folders'
import { recogniseAgent } from '../../agents/command-line'
import { findAgent, requireAgent, whyUnmovable } from '../../agents/lookup'
import { joinWords } from '../../agents/words'
import { withHome } from '../../base/home'
import { requireFolder } from '../../platform/folders'
import { havesOf } from '../git/carry'
import { findClone, isCloneOf, presentAmong } from '../git/clones'
import { type Checkout, commitOf, repositoryOf } from '../git/git'
import { launchFromSettings } from '../history/session-record'
import { movedLaunch } from '../launch/moved-launch'
import { gatherFacts } from '../plan/facts'
import { plan } from '../plan/plan'
import { folderOf } from '../store/record-labels'
import { type Launch, newPaneRecord } from '../store/records'
import type { MoveNeeds } from './needs'

export interface Destination {
  /** The clone's own folder, or the folder for a conversation that comes alone. */
  folder: string
  /** Null where one has yet to be made, and with no repository. */
  clone: Checkout | null
}

/** The names below `top`, whichever system the path is of. None can lead upwards. */
export function partsBelow(path: string, top: string): string[] {
  const parts = (
    isInFolder(path, top) ? path.slice(top.length) : (path.split(/[\\/]/).at(-1) ?? '')
  ).split(/[\\/]/)
  return parts.filter((part) => !/^\.*$|:/.test(part))
}

/** The same place under this home. A hidden folder could be an agent's or ssh's, so its dot is dropped. */
function underHome(path: string, home: string): string {
  return join(homedir(), ...partsBelow(path, home).map((part) => part.replace(/^\.+/, '')))
}

function isFree(folder: string): boolean {
  return !existsSync(folder) || (statSync(folder).isDirectory() && readdirSync(folder).length === 0)
}

function requireWritable(folder: string): void {
  let nearest = folder
  while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest)
  try {
    accessSync(join(nearest, sep), constants.W_OK)
  } catch {
    throw new HostError(
      'invalid',
      `${folder} is needed there, and ${nearest} is not a folder that you may write in. Name another place.`,
    )
  }
}

/** Known by the pane's own commit, since a repository that had none when the pane left shares no other. */
async function cloneLeftBy(
  { berths, repositories }: MoveNeeds,
  paneId: string,
): Promise<Checkout | null> {
  const { tree } = berths.of(paneId)
  const left =
    tree && existsSync(tree.root) && (await repositories.find(tree.root).catch(() => null))
  return left && (await presentAmong(left.git, [tree.commit])).length > 0 ? left : null
}

export async function destinationOf(
  needs: MoveNeeds,
  summary: PaneSummary,
  { cwd, folders }: { cwd?: string; folders: string[] },
): Promise<Destination> {
  const { repositories, panes, berths } = needs
  const { repository, home, paneId } = summary
  if (!repository)
    return { folder: cwd ? await requireFolder(cwd) : underHome(summary.cwd, home), clone: null }
  const found = (clone: Checkout): Destination => ({ folder: repositoryOf(clone), clone })
  let folder = underHome(repository.folder, home)
  if (cwd) {
    folder = withHome(cwd)
    const clone = isFree(folder) ? null : await repositories.require(folder)
    if (clone && (await isCloneOf(clone, repository))) return found(clone)
    if (clone)
      throw new HostError(
        'invalid',
        `${clone.root} is another repository: it shares no first commit and no remote with this one.`,
      )
  } else {
    const inUse = panes.all().map(({ record }) => folderOf(record))
    const likely = [berths.of(paneId).tree?.root ?? [], folder, folders, inUse].flat()
    const left = await cloneLeftBy(needs, paneId)
    const isUnborn = left && (await commitOf(left.git, 'HEAD')) === null
    const clone = isUnborn
      ? left
      : await findClone(await repositories.gitIn(homedir()), repository, likely)
    if (clone) return found(clone)
    const wanted = folder === homedir() ? join(folder, 'repository') : folder
    for (let count = 1; !isFree(folder); count++)
      folder = count === 1 ? wanted : `${wanted}-${count}`
  }
  if (repository.isShallow)
    throw new HostError(
      'invalid',
      'Its repository is a shallow clone, from which no other can be made. Clone it there first.',
    )
  return { folder, clone: null }
}

/** This machine's own program and variables, with the other's flags. With null, with the flags in the settings here. */
export async function launchHere(
  needs: MoveNeeds,
  summary: PaneSummary,
  args: string[] | null,
  roots: { to: string; cwd: string },
): Promise<Launch> {
  const { sources } = needs
  const own = await launchFromSettings(sources, summary.agent, roots.cwd)
  const command = recogniseAgent(own.argv, sources.settings().wrappers)
  if (!args || args.length === 0 || !command || isDeepStrictEqual(args, command.args)) return own
  if (command.agent.classify(args) !== 'conversation')
    throw new HostError('invalid', `"${joinWords(args)}" does not open a conversation.`)
  const launch = { ...own, argv: [...command.program, ...args], fromSettings: null }
  const inRoot = movedLaunch(
    launch,
    { from: summary.repository?.root ?? summary.cwd, to: roots.to },
    roots.cwd,
  )
  return summary.home === homedir() || isInFolder(roots.to, summary.home)
    ? inRoot
    : movedLaunch(inRoot, { from: summary.home, to: homedir() }, roots.cwd)
}

async function planLaunch(
  needs: MoveNeeds,
  summary: PaneSummary,
  { folder, clone }: Destination,
): Promise<Partial<Result<'parcel.plan'>>> {
  const { sources, berths } = needs
  const { stores } = sources
  const agent = requireAgent(summary.agent)
  const cwd = existsSync(folder) ? folder : homedir()
  const launch = await launchHere(needs, summary, summary.args, { to: cwd, cwd })
  const record = newPaneRecord({ id: summary.paneId, cwd, launch })
  const facts = await gatherFacts(sources, record, { forecast: true })
  const planned = plan(record, facts)
  const command = joinWords([agent.defaultCommand[0], ...summary.args])
  const isKnown =
    launch.fromSettings !== null || isDeepStrictEqual(summary.args, berths.of(summary.paneId).args)
  const shown = {
    command: launch.fromSettings ? joinWords(launch.argv) : command,
    needsApproval: !isKnown,
  }
  // A file that a flag names in the repository may well be among those that arrive.
  const mayArrive =
    planned.kind === 'blocked' && planned.reason === 'path-missing' && summary.repository !== null
  if (planned.kind === 'blocked' && !mayArrive) return { ...shown, refusals: [planned.message] }
  if (!facts.agent) return shown

  const { invocation } = facts.agent.intent
  const store = await stores.storeOf(agent, invocation)
  const usual = await stores.storeOf(agent, { ...invocation, args: [] })
  const lacks = await stores.parcels.lacks({
    agent: agent.id,
    invocation,
    store,
    provider: summary.provider,
  })
  if (store !== usual && !existsSync(store))
    lacks.push({ message: `${agent.name} has no profile at ${store} there.`, isFatal: true })
  const needsHooks = stores.consent.stateOf(agent) === 'not-installed'
  if (needsHooks)
    lacks.push({
      message: `${agent.name} has no hooks there, so its resume could not be confirmed. Run "reprise hooks install ${agent.id}".`,
      isFatal: true,
    })
  const said = (isFatal: boolean): string[] =>
    lacks.filter((lack) => Boolean(lack.isFatal) === isFatal).map(({ message }) => message)
  const untold =
    typeof agent.moving === 'object' && !agent.moving.tell
      ? [
          `${agent.name} cannot be told that its folder has changed, so say that in your next prompt.`,
        ]
      : []
  const setUp =
    clone && needs.repositories.setUps.of(clone)
      ? ["The repository's set-up command is not run for it."]
      : []
  return {
    ...shown,
    refusals: said(true),
    warnings: [
      ...said(false),
      ...(planned.kind === 'launch'
        ? planned.warnings
        : planned.kind === 'blocked'
          ? [planned.message]
          : []),
      ...untold,
      ...setUp,
    ],
    fix: needsHooks ? 'install-hooks' : null,
  }
}

export async function planArrival(
  needs: MoveNeeds,
  request: Params<'parcel.plan'>,
): Promise<Result<'parcel.plan'>> {
  const { summary, isFilesOnly } = request
  const blank = {
    refusals: [],
    warnings: [],
    folder: null,
    isNew: false,
    command: null,
    needsApproval: false,
    fix: null,
    haves: [],
  }
  try {
    const agent = findAgent(summary.agent)
    const refusal = isFilesOnly
      ? null
      : agent
        ? whyUnmovable(agent)
        : `Reprise there does not know "${summary.agent}". Update that host.`
    if (refusal) throw new HostError('failed', refusal)
    const present = isFilesOnly ? undefined : needs.panes.get(summary.paneId)
    if (present && !present.record.transit)
      throw new HostError(
        'failed',
        `A pane there has the id "${summary.paneId}" too. Close it first.`,
      )
    const destination = await destinationOf(needs, summary, request)
    const { folder, clone } = destination
    if (!existsSync(folder)) requireWritable(folder)
    if (summary.repository) requireWritable(tasksFolderOf(folder))
    const [haves, launching] = await Promise.all([
      clone ? havesOf(clone.git) : [],
      isFilesOnly ? {} : planLaunch(needs, summary, destination),
    ])
    return {
      ...blank,
      folder,
      isNew: summary.repository ? !clone : !existsSync(folder),
      inWorktree: summary.repository !== null,
      haves,
      ...launching,
    }
  } catch (error) {
    return { ...blank, refusals: [messageOf(error)] }
  }
}
