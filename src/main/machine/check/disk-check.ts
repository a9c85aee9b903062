// `check`: what the next start would do, worked out from the disk and not from what a host remembers.
import { randomBytes } from 'node:crypto'
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../../../shared/protocol/messages'
import type { CheckResult } from '../../../shared/protocol/methods'
import { DATABASE_NOTICE, DISK_NOTICE, savingProblem } from '../../../shared/protocol/saving'
import { findAgent } from '../../agents/lookup'
import type { StatePaths } from '../../platform/paths'
import { applyRecorded } from '../environment/variables'
import type { StateFeed } from '../host/state-feed'
import type { PaneSet } from '../pane/pane-set'
import { checkRecords } from '../plan/readiness'
import type { FactSources } from '../plan/sources'
import type { LoadedState, StoredPanes } from '../store/load'
import { digestOf } from '../store/record-digest'
import type { PaneRecord } from '../store/records'
import type { Store } from '../store/store'
import type { Ledgers } from '../store/turns'

type CheckedPane = CheckResult['panes'][number]

/** A commit between the copies of the database and of its log makes a sound database look behind. */
const READ_ATTEMPTS = 5
/** About what a start adds to the database's log. */
const PROBE_BYTES = 64 * 1024

export interface CheckNeeds {
  paths: StatePaths
  sources: FactSources
  panes: Pick<PaneSet, 'all' | 'get' | 'allLedgers'>
  store: Pick<Store, 'commits' | 'lookForDatabase'>
  feed: StateFeed
}

function damageOf(
  { damage }: Pick<LoadedState, 'damage'>,
  { database }: StatePaths,
): string | null {
  if (!damage) return null
  const next = damage.backup ? `would load ${damage.backup}` : 'would have no panes'
  return `${database} cannot be used: ${damage.cause}. The next start ${next}.`
}

/** With no host running, only a write can show that the next start could save anything. */
function writeProblem({ home, database }: StatePaths): string | null {
  if (!existsSync(database)) return null
  const probe = join(home, `write-test-${process.pid}`)
  try {
    try {
      writeFileSync(probe, randomBytes(PROBE_BYTES), { flush: true, mode: 0o600 })
    } finally {
      if (existsSync(probe)) rmSync(probe)
    }
    return null
  } catch (error) {
    return `The next start could not write to ${home}: ${messageOf(error)}`
  }
}

/** An agent whose plugin has gone, with no consent to put it back, would resume without hooks. */
async function hooksProblem(sources: FactSources, record: PaneRecord): Promise<string | null> {
  const { launch, session } = record
  const agent = launch && findAgent(launch.agent)
  if (!launch || !agent?.managedHooks || !session?.store) return null
  const env = applyRecorded(await sources.login.base(), launch.env)
  return sources.stores.consent.foresee(agent, env, session.store).catch(messageOf)
}

async function checkPanes(
  sources: FactSources,
  records: PaneRecord[],
  ledgers: Ledgers,
  isRunning?: (record: PaneRecord) => boolean,
): Promise<CheckedPane[]> {
  const { panes } = await checkRecords(sources, records, ledgers, isRunning)
  const withHooks = async (pane: CheckedPane): Promise<CheckedPane> => {
    const record = pane.ready && records.find(({ id }) => id === pane.id)
    const message = record && (await hooksProblem(sources, record))
    return message ? { ...pane, ready: false, reason: 'unprotected', message } : pane
  }
  return Promise.all(panes.map(withHooks))
}

function resultOf(panes: CheckedPane[], problems: string[]): CheckResult {
  return { ready: problems.length === 0 && panes.every(({ ready }) => ready), panes, problems }
}

/** With no host running. Remotes' panes are given as they were last seen. */
export async function checkStored(
  paths: StatePaths,
  sources: FactSources,
  loaded: LoadedState,
): Promise<CheckResult> {
  const { panes, ledgers, remotes } = loaded.state
  const records = panes.filter(({ closed }) => !closed || closed.provisional)
  const local = (await checkPanes(sources, records, ledgers)).map((pane) => {
    const doubt = records.find(({ id }) => id === pane.id)?.doubt
    return doubt ? { ...pane, warnings: [...pane.warnings, doubt.message] } : pane
  })
  const lastSeen = remotes.flatMap(({ name: host, panes: copies }) =>
    copies.flatMap(({ view: { id, title, agent, readiness }, closed }) => {
      const warnings = [
        ...readiness.warnings,
        `As last seen: with no host running, ${host} was not asked.`,
      ]
      return closed ? [] : { id, host, title, agent, ...readiness, warnings }
    }),
  )
  const problems = [damageOf(loaded, paths), loaded.lost, writeProblem(paths)].filter(
    (problem) => problem !== null,
  )
  return resultOf([...local, ...lastSeen], problems)
}

interface Reading {
  loaded: StoredPanes | null
  /** What is wrong with the database as a whole. */
  problem: string | null
}

async function readOnce({ paths, sources, panes, store }: CheckNeeds): Promise<Reading> {
  const records = panes.all().map(({ record }) => record)
  const { commits } = store
  try {
    const loaded = await sources.stores.loadPanes(paths)
    const { revision } = loaded
    // With no commit since the records were taken, the disk must have exactly those.
    const hasRecords = (): boolean =>
      records.every(
        (live) =>
          !shortfall(
            live,
            loaded.panes.find(({ id }) => id === live.id),
          ),
      )
    const isOwn =
      revision === commits ? hasRecords() : revision > commits && revision <= store.commits
    const foreign = `${paths.database} is not the database that Reprise has been writing to.`
    return { loaded, problem: damageOf(loaded, paths) ?? (isOwn ? null : foreign) }
  } catch (error) {
    const problem = `The next start could not read ${paths.database}: ${messageOf(error)}`
    return { loaded: null, problem }
  }
}

/** Reads in a helper process, so that neither a large database nor a slow disk delays a key. */
async function readDisk(needs: CheckNeeds): Promise<Reading> {
  for (let attempt = 1; ; attempt++) {
    const { commits } = needs.store
    const reading = await readOnce(needs)
    const isSteady = needs.store.commits === commits
    if (!reading.problem || isSteady || attempt === READ_ATTEMPTS) return reading
  }
}

/** How the stored pane falls short of the live one. Null if it does not. */
function shortfall(live: PaneRecord, stored: PaneRecord | undefined): string | null {
  if (!stored || (stored.closed && !stored.closed.provisional))
    return 'This pane is only in memory, and would be gone.'
  if (stored.session?.id !== live.session?.id) {
    const other = stored.session ? `session ${stored.session.id}` : 'no session'
    return `The disk has ${other} for this pane, not the one on screen.`
  }
  return digestOf(stored) === digestOf(live)
    ? null
    : "This pane's latest changes are not on the disk."
}

/** For a running host. It also keeps the notice about the database in step with what it finds. */
export async function checkLive(needs: CheckNeeds): Promise<CheckResult> {
  const { sources, panes, feed } = needs
  needs.store.lookForDatabase()
  const { loaded, problem: found } = await readDisk(needs)
  if (found && !feed.state.notices.some(({ id }) => id === DISK_NOTICE))
    feed.notify({ id: DATABASE_NOTICE, level: 'error', message: found, dismissable: false })
  else feed.withdraw(DATABASE_NOTICE)
  const problem = savingProblem(feed.state.notices)

  const stored = new Map(loaded?.panes.map((record) => [record.id, record]))
  // With no problem, the disk has had every commit, so these are the stored records and ledgers.
  const open = panes.all()
  const current = open.map(({ record }) => record)
  const ledgers = panes.allLedgers()
  const isRunning = ({ id }: PaneRecord): boolean => Boolean(panes.get(id)?.agent)
  const checked = await checkPanes(sources, current, ledgers, isRunning)
  const withDisk = (pane: CheckedPane): CheckedPane => {
    const live = current.find(({ id }) => id === pane.id)
    if (!problem || !live) return pane
    const own = loaded && shortfall(live, stored.get(pane.id))
    if (!own && !pane.ready) return pane
    return {
      ...pane,
      ready: false,
      reason: 'unsaved',
      message: own ? `${own} ${problem}` : problem,
    }
  }
  return resultOf(checked.map(withDisk), problem ? [problem] : [])
}
