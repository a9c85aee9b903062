// A store is the folder that has OMP's `sessions` and `blobs`, or a flat folder that the user chose.
import { existsSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, isAbsolute, join, relative, resolve } from 'node:path'
import type { Environment, ResumeRequest } from '../descriptor'
import { findFlag } from '../kit/arguments'
import { homeOf } from '../kit/environment'
import { namesIn } from '../kit/files'
import { type Filing, storeAround, transcriptsOf } from '../kit/pi-family/filing'
import { hasTitleLine } from '../kit/pi-family/transcript'
import { UUID } from '../kit/session-ids'
import { atHome, type Place, realFolder } from '../kit/store-location'
import { parser } from './arguments'

type Launch = Place & { args?: string[] }

const PROFILE = /^(?!default$)[a-z0-9][a-z0-9._-]*$/
const PROFILE_IN_PATH = /[\\/]profiles[\\/]([^\\/]+)([\\/]agent)?$/
const IN_USUAL_FOLDER = /[\\/]\.omp[\\/]/

export const filing: Filing = {
  sessionId: UUID,
  projectFolder: /^-/,
  // Without the title line, as from an older OMP or after damage, a transcript looks like Pi's.
  isOwn: (file) => IN_USUAL_FOLDER.test(file) || hasTitleLine(file),
}

function valueOfFlag({ args = [] }: Launch, name: string): string | undefined {
  return findFlag(parser.parse(args), name)?.values[0]
}

function rootOf(env: Environment): string {
  return join(homeOf(env), env.PI_CONFIG_DIR || '.omp')
}

/** OMP moves to the XDG folders only where the user has made its folder there. */
export function agentFolder(
  launch: Launch,
  xdgVariable: 'XDG_DATA_HOME' | 'XDG_STATE_HOME',
): string {
  const { cwd, env } = launch
  const name = (valueOfFlag(launch, '--profile') ?? env.OMP_PROFILE ?? env.PI_PROFILE ?? '').trim()
  const profile = PROFILE.test(name) ? ['profiles', name] : []
  const usual = join(rootOf(env), ...profile, 'agent')
  const chosen = profile.length === 0 && env.PI_CODING_AGENT_DIR
  if (chosen && resolve(cwd, chosen) !== usual) return resolve(cwd, chosen)
  const xdg = env[xdgVariable] && resolve(cwd, env[xdgVariable], 'omp', ...profile)
  return xdg && existsSync(xdg) ? xdg : usual
}

function chosenFolder(launch: Launch): string | undefined {
  const chosen = valueOfFlag(launch, '--session-dir') || launch.env.PI_CODING_AGENT_SESSION_DIR
  return chosen ? resolve(launch.cwd, chosen) : undefined
}

export function storeOf(launch: Launch): string {
  const chosen = chosenFolder(launch)
  return chosen ? storeAround(filing, chosen) : agentFolder(launch, 'XDG_DATA_HOME')
}

/** OMP names a project by its path from the home folder, from the temporary folder, or from the top. */
function projectName({ cwd, env }: Place): string {
  const dashed = (path: string): string => path.replace(/[/\\:]/g, '-')
  const within = (top: string): string | null => {
    const path = relative(realFolder(top), realFolder(cwd))
    return path.startsWith('..') || isAbsolute(path) ? null : dashed(path)
  }
  const [inHome, inTemporary] = [within(homeOf(env)), within(env.TMPDIR || tmpdir())]
  if (inHome !== null) return `-${inHome}`
  if (inTemporary !== null) return inTemporary ? `-tmp-${inTemporary}` : '-tmp'
  return `--${dashed(realFolder(cwd).replace(/^[/\\]/, ''))}--`
}

/** Where OMP files the transcripts of this launch, and looks for them first. */
export function transcriptFolder(launch: Launch): string {
  return chosenFolder(launch) ?? join(storeOf(launch), 'sessions', projectName(launch))
}

export function stores(env: Environment): string[] {
  const ofProfiles = ['default', ...namesIn(join(rootOf(env), 'profiles'))].map((OMP_PROFILE) =>
    agentFolder(atHome({ ...env, OMP_PROFILE }), 'XDG_DATA_HOME'),
  )
  return [storeOf(atHome({ HOME: homeOf(env) })), ...ofProfiles, storeOf(atHome(env))]
}

/** A profile's session gets its profile. For any other store, only the sessions' folder is named. */
export function storeVariables(store: string, request: ResumeRequest): Environment {
  const profile = { OMP_PROFILE: PROFILE_IN_PATH.exec(store)?.[1] ?? 'default' }
  const leading = [{}, profile].find(
    (change) => storeOf({ ...request, env: { ...request.env, ...change } }) === store,
  )
  if (leading) return leading
  const [file] = request.session ? transcriptsOf(filing, { id: request.session.id, store }) : []
  return { PI_CODING_AGENT_SESSION_DIR: file ? dirname(file) : store }
}
