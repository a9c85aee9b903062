// Which rollouts make up a thread: its own, its subagents', and those that it was forked from.
import { statSync } from 'node:fs'
import { join } from 'node:path'
import type { LocatedSession } from '../history-contract'
import type { FileScan } from '../kit/file-scan'
import type { SessionFiles } from '../kit/jsonl-store'
import { baseIn, headerOf, lineageOf, tipOf } from './lineage'
import {
  hiddenAmong,
  inOrder,
  parseName,
  type Rollout,
  RolloutFinder,
  rolloutsByDay,
} from './rollouts'
import { titlesIn } from './titles'
import { parentOf } from './transcript'

export function listThreads(store: string, scan: FileScan): void {
  const titles = scan.attempt(() => titlesIn(store))
  const passOverOthers = (folder: string, names: string[]): void => {
    for (const name of names) if (!parseName(name)) scan.passOver(join(folder, name))
  }
  const all = (['sessions', 'archived_sessions'] as const).flatMap((area) =>
    [...rolloutsByDay(store, area, (folder) => scan.namesIn(folder), passOverOthers)].flat(),
  )
  for (const [id, found] of Map.groupBy(all, ({ thread }) => thread)) {
    const [newest, ...earlier] = inOrder(found).reverse()
    if (!newest) continue
    for (const { file } of hiddenAmong(found)) scan.passOver(file)
    const unresumable = newest.isArchived
      ? `It is archived. Run "codex unarchive ${id}".`
      : undefined
    scan.add(newest.file, id, { facts: { name: titles?.get(id), unresumable } })
    const added = scan.sessions.at(-1)
    if (added?.file !== newest.file) continue
    const changes = earlier.map(({ file }) => scan.attempt(() => statSync(file).ctimeMs))
    added.stamp = `${added.stamp} [${changes}]`
  }
}

interface Ties {
  parent: string | undefined
  base: string | undefined
}

/** By a rollout's id. Headers never change, and reading them all again for each turn would be slow. */
const knownTies = new Map<string, Ties>()

function tiesOf({ id, file }: Rollout): Ties | undefined {
  const header = knownTies.has(id) ? null : headerOf(file)
  if (header) knownTies.set(id, { parent: parentOf(header), base: baseIn(header)?.id })
  return knownTies.get(id)
}

/** The rollouts of a thread and of the threads that it started, parents first. */
export function familyOf(finder: RolloutFinder, id: string): Rollout[] {
  // Ids begin with the time, so a thread sorts after the one that started it.
  const later = finder.since(id).filter(({ thread }) => thread >= id)
  const threads = Map.groupBy(later, ({ thread }) => thread)
  const family = new Set([id])
  for (const thread of [...threads.keys()].sort()) {
    const isChild = (rollout: Rollout): boolean => family.has(tiesOf(rollout)?.parent ?? '')
    if (threads.get(thread)?.some(isChild)) family.add(thread)
  }
  return [...family].flatMap((thread) => inOrder(threads.get(thread) ?? []))
}

/** A thread outside the family that builds on one of its rollouts. */
export function forkOf(finder: RolloutFinder, id: string): string | undefined {
  const family = new Set(familyOf(finder, id).map((rollout) => rollout.id))
  return finder
    .since(id)
    .filter((rollout) => rollout.thread > id && !family.has(rollout.id))
    .find((rollout) => family.has(tiesOf(rollout)?.base ?? ''))?.thread
}

export function filesOf({ store, id }: LocatedSession): SessionFiles {
  const finder = new RolloutFinder(store)
  const family = familyOf(finder, id)
  const tip = tipOf(family.filter(({ thread }) => thread === id))
  const links = tip ? lineageOf(finder, tip).links : []
  const needed = new Map([...family, ...links].map((rollout) => [rollout.id, rollout]))
  // The loop also visits what it adds, and so reaches the ancestors' own ancestors.
  for (const rollout of needed.values()) {
    const baseId = tiesOf(rollout)?.base
    const base = baseId && !needed.has(baseId) && finder.byId(baseId)
    if (base) needed.set(base.id, base)
  }
  const files = [...needed.values()].map(({ file }) => file)
  return {
    own: files.slice(0, family.length),
    shared: files.slice(family.length),
    transcripts: links.map(({ file, end }) => ({ file, end })),
  }
}
