// Hooks come in the file of system defaults, which a variable names for one launch.
import { createHash } from 'node:crypto'
import { dirname, join, resolve } from 'node:path'
import { standingForward } from '../../platform/programs'
import type { AttachRequest, CommandParts, Invocation } from '../descriptor'
import { findFlag } from '../kit/arguments'
import { isSwitchedOn } from '../kit/environment'
import { readText, unlessMissing, writeIfChanged } from '../kit/files'
import { type Fields, fieldsOf, listOf } from '../kit/loose-json'
import { findSetting, parseSettings } from '../kit/settings-files'
import { isOn } from '../kit/yargs-parser'
import { parser } from './arguments'
import { hookEvents } from './events'
import { settingsFiles } from './store'

const HOOK_NAME = 'reprise'
/** Older versions read milliseconds, and newer ones still do for a value of this size. */
const HOOK_TIMEOUT_MS = 5000
/** Qwen Code rewrites a settings file that has no version. */
const NO_DEFAULTS = { $version: 4 }
const SYSTEM_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/QwenCode',
  win32: 'C:\\ProgramData\\qwen-code',
}

function systemFiles({ cwd, env }: Invocation): { settings: string; defaults: string } {
  const usual = join(SYSTEM_FOLDERS[process.platform] ?? '/etc/qwen-code', 'settings.json')
  const settings = resolve(cwd, env.QWEN_CODE_SYSTEM_SETTINGS_PATH || usual)
  const beside = join(dirname(settings), 'system-defaults.json')
  return { settings, defaults: resolve(cwd, env.QWEN_CODE_SYSTEM_DEFAULTS_PATH || beside) }
}

/** Otherwise Qwen Code on Windows runs hooks in the shell that `ComSpec` names. */
function usesGitBash({ env }: Invocation): boolean {
  return /^(MINGW|MSYS)/.test(env.MSYSTEM ?? '')
}

/** The defaults that the launch would have had are carried over. */
export async function attach(request: AttachRequest): Promise<CommandParts> {
  const source = systemFiles(request).defaults
  const text = unlessMissing(() => readText(source))
  const defaults: Fields = text === null ? NO_DEFAULTS : parseSettings(source, text)
  const hooks = { ...fieldsOf(defaults.hooks) }
  const command = usesGitBash(request) ? standingForward('bash') : request.forwardCommand
  const own = { hooks: [{ type: 'command', name: HOOK_NAME, command, timeout: HOOK_TIMEOUT_MS }] }
  for (const event of hookEvents.names) {
    // The variable may have been inherited from an earlier launch.
    const others = listOf(hooks[event]).filter(
      (group) => listOf(group.hooks)[0]?.name !== HOOK_NAME,
    )
    hooks[event] = [...others, own]
  }
  const digest = createHash('sha256').update(source).digest('hex').slice(0, 12)
  const file = join(request.folder, `defaults-${digest}.json`)
  writeIfChanged(file, JSON.stringify({ ...defaults, hooks }, null, 2))
  return { args: [], env: { QWEN_CODE_SYSTEM_DEFAULTS_PATH: file } }
}

export function hooksSilenced(invocation: Invocation): string | null {
  const parsed = parser.parse(invocation.args)
  const cause =
    ['--bare', '--safe-mode'].find((name) => isOn(findFlag(parsed, name))) ??
    ['QWEN_CODE_SIMPLE', 'QWEN_CODE_SAFE_MODE'].find((name) => isSwitchedOn(invocation.env[name]))
  if (cause) return `${cause} turns Qwen Code's hooks off. Start it without ${cause}.`

  const { settings, defaults } = systemFiles(invocation)
  const files = [settings, ...settingsFiles(invocation), defaults]
  const disabled = findSetting(files, 'disableAllHooks')
  if (disabled?.value === true)
    return `Qwen Code's hooks are turned off. Remove disableAllHooks from ${disabled.file}.`

  const flag = findFlag(parsed, '--chat-recording', '--no-chat-recording')
  const isRecorded = flag
    ? flag.name === '--chat-recording' && isOn(flag)
    : findSetting(files, 'general', 'chatRecording')?.value !== false
  return isRecorded ? null : 'Qwen Code is saving no conversation. Start it with --chat-recording.'
}
