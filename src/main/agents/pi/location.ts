// A store is Pi's own folder, with `sessions/--<cwd>--/*.jsonl`, or a flat folder that the user chose.
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import * as z from 'zod'
import type { Environment } from '../descriptor'
import { findFlag } from '../kit/arguments'
import { homeOf } from '../kit/environment'
import { parseJson, textOrEmpty } from '../kit/files'
import { type Filing, storeAround } from '../kit/pi-family/filing'
import { hasTitleLine } from '../kit/pi-family/transcript'
import { expandPath, type Place, realFolder } from '../kit/store-location'
import { parser, SESSION_ID } from './arguments'

type Launch = Place & { args?: string[] }

export const filing: Filing = {
  sessionId: SESSION_ID,
  projectFolder: /^--.*--$/s,
  isOwn: (file) => !hasTitleLine(file),
}

const Settings = z.object({ sessionDir: z.string().min(1) })

export function defaultStore(env: Environment): string {
  return resolve(homeOf(env), '.pi', 'agent')
}

export function agentFolder(place: Launch): string {
  return expandPath(place, place.env.PI_CODING_AGENT_DIR || defaultStore(place.env))
}

function chosenFolder(place: Launch): string | undefined {
  const inSettings = (folder: string): string | undefined =>
    parseJson(textOrEmpty(join(folder, 'settings.json')), Settings)?.sessionDir
  return (
    findFlag(parser.parse(place.args ?? []), '--session-dir')?.values[0] ||
    place.env.PI_CODING_AGENT_SESSION_DIR ||
    inSettings(join(place.cwd, '.pi')) ||
    inSettings(agentFolder(place))
  )
}

export function storeOf(place: Launch): string {
  const chosen = chosenFolder(place)
  return chosen ? storeAround(filing, expandPath(place, chosen)) : agentFolder(place)
}

export function projectFolder(store: string, cwd: string): string {
  const name = realFolder(cwd)
    .replace(/^[/\\]/, '')
    .replace(/[/\\:]/g, '-')
  return join(store, 'sessions', `--${name}--`)
}

/** Where Pi files and looks for the transcripts of this launch. */
export function transcriptFolder(place: Launch): string {
  const chosen = chosenFolder(place)
  return chosen ? expandPath(place, chosen) : projectFolder(agentFolder(place), place.cwd)
}

/** Names only the sessions' folder, so that the sign-in and the settings stay the launch's own. */
export function storeVariables(store: string, place: Launch): Environment {
  if (store === storeOf(place)) return {}
  const filed = projectFolder(store, place.cwd)
  return { PI_CODING_AGENT_SESSION_DIR: existsSync(filed) ? filed : store }
}
