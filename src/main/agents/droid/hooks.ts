import { createHash } from 'node:crypto'
import { dirname, join, resolve } from 'node:path'
import { IS_POSIX, quoteForSh } from '../../platform/programs'
import type { AttachRequest, CommandParts, Invocation } from '../descriptor'
import { findFlag } from '../kit/arguments'
import { readText, writeIfChanged } from '../kit/files'
import { fieldsOf, listOf } from '../kit/loose-json'
import { parseSettings, settingsIn } from '../kit/settings-files'
import { parser } from './arguments'
import { hookEvents } from './events'
import { storeOf } from './store'

const HOOK_TIMEOUT_SECONDS = 5
const SETTINGS_VARIABLE = 'FACTORY_RUNTIME_SETTINGS_PATH'
const WORKER_WORDS = ' exec --input-format stream-jsonrpc'
/** Windows's forwarder looks past the worker itself. */
const WORKER_VARIABLES: CommandParts['env'] = IS_POSIX ? {} : { REPRISE_HOOK_WORKER: WORKER_WORDS }

/**
 * Each session runs in a worker process of its own. Reported under the worker's pid, a second
 * session would pass for a nested agent, so events go out under that of the worker's parent.
 */
function hookCommand({ folder, forwardCommand }: AttachRequest): string {
  if (!IS_POSIX) return forwardCommand
  const script = join(folder, 'hook.sh')
  const lines = [
    'pid=$1',
    'case $(ps -ww -o args= -p "$1" 2>/dev/null) in',
    `  *"${WORKER_WORDS}"*) pid=$(ps -o ppid= -p "$1") ;;`,
    'esac',
    `exec ${forwardCommand.replace(/\$PPID$/, '$pid')}`,
  ]
  writeIfChanged(script, `${lines.join('\n')}\n`)
  return `sh ${quoteForSh(script)} $PPID`
}

/** Droid takes one file of settings for a launch, so the user's own is merged into Reprise's. */
export async function attach(request: AttachRequest): Promise<CommandParts> {
  const { folder, cwd, env } = request
  const named = env[SETTINGS_VARIABLE]?.trim()
  const source = named ? resolve(cwd, named) : null
  // Droid hands the variable to its children, so it can name a file that has the hooks already.
  if (source && dirname(source) === folder)
    return { args: ['--settings', source], env: WORKER_VARIABLES }

  const settings = source
    ? parseSettings(source, readText(source), { allowTrailingComma: true })
    : {}
  const hooks = { ...fieldsOf(settings.hooks) }
  const hook = { type: 'command', command: hookCommand(request), timeout: HOOK_TIMEOUT_SECONDS }
  for (const event of hookEvents.names) hooks[event] = [...listOf(hooks[event]), { hooks: [hook] }]
  const suffix = source ? `-${createHash('sha256').update(source).digest('hex').slice(0, 16)}` : ''
  const file = join(folder, `settings${suffix}.json`)
  writeIfChanged(file, JSON.stringify({ ...settings, hooks }, null, 2))
  return { args: ['--settings', file], env: WORKER_VARIABLES }
}

/** The file that turns hooks off, unless a stronger one turns them on again. */
function fileThatDisablesHooks(invocation: Invocation): string | null {
  const strongestFirst = [join(invocation.cwd, '.factory'), storeOf(invocation)].flatMap((folder) =>
    ['settings.local.json', 'hooks.json', 'settings.json'].map((name) => join(folder, name)),
  )
  for (const file of strongestFirst) {
    const settings = settingsIn(file)
    const isDisabled = settings.hooksDisabled ?? fieldsOf(settings.hooks).hooksDisabled
    if (typeof isDisabled === 'boolean') return isDisabled ? file : null
  }
  return null
}

export function hooksSilenced(invocation: Invocation): string | null {
  if (findFlag(parser.parse(invocation.args), '--settings'))
    return `--settings replaces the file with Reprise's hooks. Name yours in ${SETTINGS_VARIABLE} instead.`
  const file = fileThatDisablesHooks(invocation)
  return file && `Droid's hooks are turned off. Remove hooksDisabled from ${file}.`
}
