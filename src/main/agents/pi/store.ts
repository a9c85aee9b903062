// A store is Pi's own folder, with `sessions/--<cwd>--/*.jsonl`, or a flat folder that the user chose.

import { existsSync, realpathSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import * as z from 'zod'
import { messageOf } from '../../../shared/protocol/messages'
import { withHome } from '../../base/home'
import type { Environment, Invocation, SessionLookup, SessionRef } from '../descriptor'
import { findFlag } from '../kit/arguments'
import { homeOf } from '../kit/environment'
import { namesIn, parseJson, textOrEmpty, unlessMissing } from '../kit/files'
import { firstEntry, lastEntries } from '../kit/json-lines'
import { FileScan } from '../kit/transcript-files'
import { parser, SESSION_ID } from './arguments'

type Place = Pick<Invocation, 'cwd' | 'env'> & { args?: string[] }

const PROJECT_FOLDER = /^--.*--$/s
const USUAL_NAME = /^\d{4}-\d\d-\d\dT[\d-]+Z_(.+)\.jsonl$/

const Settings = z.object({ sessionDir: z.string().min(1) })
const Header = z.object({ type: z.literal('session'), id: z.string(), cwd: z.string().catch('') })
const Turn = z.object({ message: z.object({ role: z.enum(['user', 'assistant']) }) })
const Name = z.object({ type: z.literal('session_info'), name: z.string().optional() })

function pathFrom({ cwd, env }: Place, path: string): string {
  return resolve(cwd, withHome(path, homeOf(env)))
}

export function defaultStore(env: Environment): string {
  return resolve(homeOf(env), '.pi', 'agent')
}

export function agentFolder(place: Place): string {
  return pathFrom(place, place.env.PI_CODING_AGENT_DIR || defaultStore(place.env))
}

function chosenFolder(place: Place): string | undefined {
  const inSettings = (folder: string): string | undefined =>
    parseJson(textOrEmpty(join(folder, 'settings.json')), Settings)?.sessionDir
  return (
    findFlag(parser.parse(place.args ?? []), '--session-dir')?.values[0] ||
    place.env.PI_CODING_AGENT_SESSION_DIR ||
    inSettings(join(place.cwd, '.pi')) ||
    inSettings(agentFolder(place))
  )
}

export function storeHolding(file: string): string {
  const [folder, above] = [dirname(file), dirname(dirname(file))]
  const isFiled = PROJECT_FOLDER.test(basename(folder)) && basename(above) === 'sessions'
  return isFiled ? dirname(above) : folder
}

export function storeOf(place: Place): string {
  const chosen = chosenFolder(place)
  return chosen ? storeHolding(join(pathFrom(place, chosen), 'any.jsonl')) : agentFolder(place)
}

/** Pi knows its folder as the system gives it, with no symlinks. */
function physical(folder: string): string {
  return unlessMissing(() => realpathSync(folder)) ?? folder
}

function projectFolder(store: string, cwd: string): string {
  const name = physical(cwd)
    .replace(/^[/\\]/, '')
    .replace(/[/\\:]/g, '-')
  return join(store, 'sessions', `--${name}--`)
}

/** Names only the sessions' folder, so that the sign-in and the settings stay the launch's own. */
export function storeVariables(store: string, place: Place): Environment {
  if (store === storeOf(place)) return {}
  const filed = projectFolder(store, place.cwd)
  return { PI_CODING_AGENT_SESSION_DIR: existsSync(filed) ? filed : store }
}

function headerOf(file: string): z.infer<typeof Header> | null {
  const header = firstEntry(file, Header)
  return typeof header === 'string' ? null : header
}

/** Every transcript in a store, with its id. What cannot be read is noted in `scan`. */
export function* transcriptsIn(store: string, scan: FileScan): Generator<[string, string]> {
  const sessions = join(store, 'sessions')
  const projects = scan.namesIn(sessions).filter((name) => PROJECT_FOLDER.test(name))
  for (const folder of [store, ...projects.map((name) => join(sessions, name))]) {
    for (const name of scan.namesIn(folder).filter((one) => one.endsWith('.jsonl'))) {
      const file = join(folder, name)
      const id = USUAL_NAME.exec(name)?.[1] ?? scan.attempt(() => headerOf(file))?.id
      if (id && SESSION_ID.test(id)) yield [file, id]
    }
  }
}

/** Several only where the user gave sessions in different folders the same id. */
export function filesOf(store: string, id: string, scan = new FileScan()): string[] {
  return [...transcriptsIn(store, scan)].flatMap(([file, its]) => (its === id ? file : []))
}

export function isStore(folder: string): boolean {
  return (
    namesIn(join(folder, 'sessions')).some((name) => PROJECT_FOLDER.test(name)) ||
    namesIn(folder).some((name) => USUAL_NAME.test(name))
  )
}

export async function findSession(
  { id, store: known }: SessionRef,
  env: Environment,
  cwd?: string,
): Promise<SessionLookup> {
  const store = known ?? storeOf({ cwd: cwd ?? homeOf(env), env })
  const scan = new FileScan()
  let searched = store
  try {
    for (const file of filesOf(store, id, scan)) {
      const header = headerOf(file)
      if (header?.id !== id || firstEntry(file, Turn) === 'absent') continue
      // From another folder Pi would offer to fork it.
      const isInReach =
        cwd === undefined ||
        (dirname(file) === store
          ? header.cwd === physical(cwd)
          : dirname(file) === projectFolder(store, cwd))
      if (isInReach) {
        const title = lastEntries(file, Name).at(-1)?.name || null
        return { kind: 'found', session: { id, store }, title }
      }
      searched = `Pi's sessions for ${cwd} (it belongs to ${header.cwd})`
    }
  } catch (error) {
    scan.problems.push(messageOf(error))
  }
  const [cause] = scan.problems
  return cause ? { kind: 'unreadable', cause } : { kind: 'missing', searched }
}
