// Opens a file that a pane has named, on the pane's own host.

import { spawn } from 'node:child_process'
import { stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { HostError } from '../../../shared/protocol/messages'
import type { Params } from '../../../shared/protocol/methods'
import type { Environment } from '../../agents/descriptor'
import { splitWords } from '../../agents/words'
import { withHome } from '../../base/home'
import type { Log } from '../../base/log'
import { pathsAnswer } from '../../platform/path-probe'
import { findProgram, programName, startOf } from '../../platform/programs'
import { withoutPtys } from '../../platform/pty'
import type { LoginEnvironment } from '../environment/login-environment'
import type { ReadSettings } from '../settings/machine-settings'

const PLACE = '{file}:{line}:{column}'
/** Editors with windows of their own, and how each is told a place. */
const WINDOWED: Record<string, string[]> = {
  code: ['--goto', PLACE],
  cursor: ['--goto', PLACE],
  codium: ['--goto', PLACE],
  zed: [PLACE],
  subl: [PLACE],
  idea: ['--line', '{line}', '{file}'],
}

/** The full path, or null unless the path leads to a file. */
export async function locateFile(cwd: string, path: string): Promise<string | null> {
  const file = resolve(cwd, withHome(path))
  if (!(await pathsAnswer([file]))) throw new HostError('failed', `${file} does not answer.`)
  return (await stat(file).catch(() => null))?.isFile() ? file : null
}

/** `$VISUAL` or `$EDITOR`, then a windowed editor that is installed, then vi. */
function usualEditor(env: Environment, hasScreen: boolean): { words: string[]; inPane: boolean } {
  const named = splitWords(env.VISUAL || env.EDITOR || '') ?? []
  const [program = ''] =
    named.length > 0 ? named : Object.keys(WINDOWED).filter((name) => findProgram(name, env, '/'))
  const place = WINDOWED[programName(program)]
  if (place && hasScreen) return { words: [program, ...place], inPane: false }
  return {
    words: [...(place || named.length === 0 ? ['vi'] : named), '+{line}', '{file}'],
    inPane: true,
  }
}

/** @returns the command for a new pane, if the editor is one that runs in a terminal */
export async function openInEditor(
  { login, settings, log }: { login: LoginEnvironment; settings: ReadSettings; log: Log },
  cwd: string,
  { path, line = 1, column = 1, inPane }: Params<'file.open'>,
): Promise<string[] | null> {
  const file = await locateFile(cwd, path)
  if (!file) throw new HostError('not-found', `${path} is not a file in ${cwd}.`)
  const env = await login.base()
  const chosen = settings().editor
  const editor =
    chosen && !inPane
      ? {
          words: chosen.some((word) => word.includes('{file}')) ? chosen : [...chosen, '{file}'],
          inPane: false,
        }
      : usualEditor(env, !inPane)
  const values: Record<string, string | number> = { file, line, column }
  const [word = '', ...args] = editor.words.map((one) =>
    one.replace(/\{(file|line|column)\}/g, (_all, name) => String(values[name])),
  )
  if (editor.inPane) return [word, ...args]
  const program = findProgram(word, env, homedir())
  if (!program)
    throw new HostError(
      'not-found',
      `The editor "${word}" was not found. Check "editor" in the settings.`,
    )
  const start = startOf({ file: program, args, env }, cwd)
  spawn(start.file, start.args, {
    cwd,
    env: start.env,
    detached: true,
    stdio: withoutPtys<'ignore'>(['ignore', 'ignore', 'ignore']),
  })
    .on('error', (error) => log(`The editor did not start: ${error.message}`))
    .unref()
  return null
}
