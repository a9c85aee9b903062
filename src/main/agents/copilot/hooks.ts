import { join } from 'node:path'
import { IS_POSIX } from '../../platform/programs'
import type { AttachRequest, CommandParts, Invocation } from '../descriptor'
import { writeIfChanged } from '../kit/files'
import { settingsIn } from '../kit/settings-files'
import { hookEvents } from './events'

const HOOK_TIMEOUT_SECONDS = 5
const MANIFEST = { name: 'reprise', version: '1.0.0', hooks: 'hooks.json' }

export async function attach({ folder, forwardCommand }: AttachRequest): Promise<CommandParts> {
  const plugin = join(folder, 'plugin')
  const command = IS_POSIX ? { bash: forwardCommand } : { powershell: forwardCommand }
  const hook = { type: 'command', ...command, timeoutSec: HOOK_TIMEOUT_SECONDS }
  const hooks = Object.fromEntries(hookEvents.names.map((event) => [event, [hook]]))
  writeIfChanged(join(plugin, MANIFEST.hooks), JSON.stringify({ version: 1, hooks }, null, 2))
  writeIfChanged(join(plugin, 'plugin.json'), JSON.stringify(MANIFEST))
  return { args: ['--plugin-dir', plugin], env: {} }
}

/** Only a repository's setting reaches a plugin's hooks. The user's own leaves them on. */
export function hooksSilenced(invocation: Invocation): string | null {
  const strongestFirst = [
    join(invocation.cwd, '.github', 'copilot', 'settings.local.json'),
    join(invocation.cwd, '.github', 'copilot', 'settings.json'),
  ]
  for (const file of strongestFirst) {
    const { disableAllHooks } = settingsIn(file)
    if (disableAllHooks === false) return null
    if (disableAllHooks === true)
      return `Copilot's hooks are turned off. Remove disableAllHooks from ${file}.`
  }
  return null
}
