// Describes one of this machine's panes for another machine, and packs it.

import { existsSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { homedir, hostname } from 'node:os'
import { join, normalize } from 'node:path'
import { nameSkipped } from '../../../shared/protocol/git'
import type { SessionKey } from '../../../shared/protocol/history'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import type { Params, Result } from '../../../shared/protocol/methods'
import type { PaneSummary } from '../../../shared/protocol/moves'
import type { PaneId } from '../../../shared/protocol/pane'
import { nameSome } from '../../../shared/text/lists'
import { recogniseAgent } from '../../agents/command-line'
import { findAgent, whyUnmovable } from '../../agents/lookup'
import { folderProblem } from '../../platform/folders'
import { canonical } from '../../platform/paths'
import { writeBundle } from '../git/carry'
import { factsOf } from '../git/clones'
import { type Checkout, operationUnderWay } from '../git/git'
import { readWorkingTree } from '../git/snapshot'
import { keepCopy } from '../history/copy-chores'
import type { LivePane } from '../pane/live-pane'
import { folderOf, titleOf } from '../store/record-labels'
import { HANDOVER_FOLDER } from './handover'
import { IN_PARCEL, keptOf, type Manifest } from './manifest'
import type { MoveNeeds } from './needs'

export function requirePane({ panes }: Pick<MoveNeeds, 'panes'>, paneId: PaneId): LivePane {
  const pane = panes.get(paneId)
  if (pane && !pane.record.transit) return pane
  throw new HostError('not-found', 'That pane is no longer there.')
}

/** A repository of dotfiles would take every key and token along. */
async function checkoutOf(
  { repositories }: MoveNeeds,
  { record }: LivePane,
): Promise<Checkout | null> {
  const checkout = (await folderProblem(folderOf(record)))
    ? null
    : await repositories.find(folderOf(record))
  return checkout && normalize(checkout.root) !== canonical(homedir()) ? checkout : null
}

/** Null for a conversation that has had no turn, which starts anew. */
export async function sessionKeyOf(
  { sources }: Pick<MoveNeeds, 'sources'>,
  { record }: LivePane,
): Promise<SessionKey | null> {
  const { launch, session } = record
  const agent = findAgent(launch?.agent ?? '')
  if (!launch || !agent || !session?.hadTurn) return null
  const place = async (): Promise<string> =>
    sources.stores.storeOf(agent, {
      program: [],
      args: [],
      cwd: launch.cwd,
      env: await sources.login.base(),
    })
  return { agent: agent.id, id: session.id, store: session.store ?? (await place()) }
}

/** Why the pane's conversation cannot be taken up on another machine. */
function whyUnpackable({ record, state }: LivePane): string | null {
  const { launch, session, run } = record
  const agent = findAgent(launch?.agent ?? '')
  if (!launch || !agent) return 'Only a pane with an agent can be moved.'
  if (launch.kind === 'service')
    return `${agent.name} runs as a service there, and has no conversation.`
  if (launch.container) return 'It runs in a container, which cannot go along.'
  if (!session && launch.unhooked) return `Reprise does not know its session. ${launch.unhooked}`
  if (state.outcome.state === 'mismatch' || (state.agent && run?.launch.id !== launch.id))
    return 'The conversation on screen is not the recorded one. Keep it, or retry.'
  return whyUnmovable(agent)
}

async function summaryOf(
  needs: MoveNeeds,
  pane: LivePane,
  checkout: Checkout | null,
  key: SessionKey | null,
): Promise<PaneSummary> {
  const { record } = pane
  const { stores, settings } = needs.sources
  const [provider, repository] = await Promise.all([
    key && stores.parcels.providerOf(key),
    checkout && factsOf(checkout),
  ])
  return {
    ...{
      paneId: pane.id,
      agent: record.launch?.agent ?? '',
      title: titleOf(record).slice(0, 1000),
      provider,
      repository,
    },
    args: recogniseAgent(record.launch?.argv ?? [], settings().wrappers)?.args ?? [],
    cwd: checkout ? canonical(folderOf(record)) : folderOf(record),
    home: canonical(homedir()),
  }
}

async function filesLeftBehind(checkout: Checkout | null, cwd: string): Promise<string[]> {
  if (!checkout) return [`${cwd} is not a Git repository, so no file goes along.`]
  const { git, root } = checkout
  const [{ skipped }, allIgnored, attributes] = await Promise.all([
    readWorkingTree(checkout),
    git.fields('ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z'),
    git.run(['grep', '--quiet', '--fixed-strings', 'filter=lfs', '--', '.gitattributes']),
  ])
  const ignored = allIgnored.filter((path) => !path.split('/').includes(HANDOVER_FOLDER))
  return [
    ignored.length > 0 && `Git ignores these, so they stay behind: ${nameSome(ignored)}.`,
    skipped.length > 0 && `These stay behind: ${nameSkipped(skipped)}.`,
    existsSync(join(root, '.gitmodules')) && 'Submodules are not checked out there.',
    attributes.status === 0 && 'Files in Git LFS go as pointers, which that host must fetch.',
  ].filter((warning) => warning !== false)
}

function launchLeftBehind({ record: { launch, session, handedFrom }, agent }: LivePane): string[] {
  const store = findAgent(launch?.agent ?? '')?.variables.store ?? []
  const variables = Object.entries(launch?.env ?? {}).flatMap(([name, value]) =>
    value === null || name === 'PATH' || store.includes(name) ? [] : name,
  )
  return [
    !session?.hadTurn &&
      'It has saved no turn, so it starts a new conversation there. To move a fork with its earlier turns, send it a prompt first.',
    variables.length > 0 &&
      `The variables that it was started with stay behind: ${nameSome(variables)}.`,
    Boolean(handedFrom) && 'The file with the conversation that it took over from stays behind.',
    Boolean(launch?.wrapper) && `It is started there without ${launch?.wrapper?.[0]}.`,
    Boolean(agent?.typing.line) &&
      'What is typed in its input, and not sent, is lost when it stops.',
    Boolean(agent?.hasBackgroundWork) && 'Its background tasks end when it stops.',
  ].filter((warning) => typeof warning === 'string')
}

export async function describePane(
  needs: MoveNeeds,
  { paneId, isFilesOnly }: Params<'parcel.describe'>,
): Promise<Result<'parcel.describe'>> {
  const pane = requirePane(needs, paneId)
  const inTmux =
    pane.agent && pane.record.run?.behind
      ? 'It runs in tmux, where Reprise does not stop it. Quit it there first.'
      : null
  const refusal = isFilesOnly ? null : (whyUnpackable(pane) ?? inTmux)
  if (refusal) return { summary: null, refusals: [refusal], warnings: [] }
  const checkout = await checkoutOf(needs, pane)
  const operation = checkout && operationUnderWay(checkout)
  const refusals = operation
    ? [`A ${operation} is under way in ${checkout.root}. Finish or abort it first.`]
    : []
  const [summary, warnings] = await Promise.all([
    summaryOf(needs, pane, checkout, isFilesOnly ? null : await sessionKeyOf(needs, pane)),
    filesLeftBehind(checkout, folderOf(pane.record)).catch((error: unknown) => {
      refusals.push(messageOf(error))
      return []
    }),
  ])
  return {
    summary,
    refusals,
    warnings: [...warnings, ...(isFilesOnly ? [] : launchLeftBehind(pane))],
  }
}

export async function packPane(
  needs: MoveNeeds,
  request: Params<'parcel.pack'>,
  inventories: string,
): Promise<Result<'parcel.pack'>> {
  const { sources, history, parcels, berths } = needs
  const { paneId, parcel, purpose, base, stamp } = request
  const pane = requirePane(needs, paneId)
  const refusal = purpose === 'handover' ? null : whyUnpackable(pane)
  if (refusal) throw new HostError('failed', refusal)
  await needs.settleTurns(pane)
  const { record, state } = pane
  const key = purpose === 'handover' ? null : await sessionKeyOf(needs, pane)
  const folder = join(await parcels.folderOf(parcel), IN_PARCEL.pane)
  await mkdir(folder, { recursive: true })
  const put = (name: string, content: string | Uint8Array): Promise<void> =>
    writeFile(join(folder, name), content)

  const warnings: string[] = []
  const checkout = await checkoutOf(needs, pane)
  const carry = async (): Promise<Manifest['carried']> => {
    try {
      return checkout && (await writeBundle(checkout, request, join(folder, IN_PARCEL.bundle)))
    } catch (error) {
      // A standby that has the conversation is better than none.
      if (purpose !== 'standby') throw error
      warnings.push(`The files of "${titleOf(record)}" are not copied. ${messageOf(error)}`)
      return null
    }
  }
  const [carried, summary] = await Promise.all([
    carry(),
    summaryOf(needs, pane, checkout, key),
    put(IN_PARCEL.turns, JSON.stringify(key ? state.turns : [])),
    put(IN_PARCEL.queue, JSON.stringify(purpose === 'handover' ? [] : state.queue)),
    // A screen changes as a whole, and an agent draws its conversation again as it resumes.
    purpose === 'move' && pane.terminal.save().then((screen) => put(IN_PARCEL.screen, screen)),
  ])
  const { store: _store, ...session } = record.session ?? { store: null }
  const manifest = {
    summary: { ...summary, repository: carried && summary.repository },
    record: { ...keptOf(record), size: record.size },
    session: key && session,
    ...{
      carried,
      // A copy that lacks its files is never up to date, and so is tried again.
      stamp: warnings.length > 0 ? '' : stamp,
      machine: hostname(),
      at: Date.now(),
      turns: state.turns.at(-1)?.number ?? 0,
    },
  }
  const pack = async (folders: Record<string, string>): Promise<{ size: number; digest: string }> =>
    sources.stores.parcels.pack({
      ...{ file: await parcels.fileOf(parcel), manifest, base },
      folders: { [IN_PARCEL.pane]: folder, ...folders },
      inventories: purpose === 'standby' ? join(inventories, paneId) : null,
    })
  const tree = checkout && carried && { root: checkout.root, commit: carried.commit }
  if (purpose === 'move') berths.change(paneId, { tree, args: summary.args })
  if (!key) return { ...(await pack({})), warnings }

  // The kept copy is what goes. It is whole even where the store is not, and no turn changes it meanwhile.
  return history.inTurn(key, async () => {
    await keepCopy(sources, key)
    const copy = await sources.stores.kept.find(key)
    if (!copy)
      throw new HostError(
        'failed',
        `Session ${key.id} is neither in ${key.store} nor among Reprise's copies.`,
      )
    if (purpose === 'move' && copy.mark)
      berths.change(paneId, { session: { id: key.id, mark: copy.mark } })
    return { ...(await pack({ [IN_PARCEL.store]: copy.folder })), warnings }
  })
}
