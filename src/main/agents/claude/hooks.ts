import { join, resolve } from 'node:path'
import * as z from 'zod'
import { hookFields } from '../../platform/programs'
import type { AttachRequest, CommandParts, Invocation } from '../descriptor'
import { findFlag } from '../kit/arguments'
import { isSwitchedOn } from '../kit/environment'
import { parseJson, textOrEmpty, writeIfChanged } from '../kit/files'
import { commandHooks } from '../kit/hook-files'
import { parser } from './arguments'
import { hookEvents } from './events'
import { storeOf } from './store'

const HOOK_TIMEOUT_SECONDS = 5

const HookSwitch = z.object({ disableAllHooks: z.boolean() })

/** Hooks come as a plugin, because a second `--settings` would replace the user's own. */
export async function attach({ folder, forwardCommand }: AttachRequest): Promise<CommandParts> {
  const plugin = join(folder, 'plugin')
  const hook = { ...hookFields(forwardCommand), timeout: HOOK_TIMEOUT_SECONDS }
  writeIfChanged(join(plugin, 'hooks', 'hooks.json'), commandHooks(hookEvents.names, hook))
  writeIfChanged(join(plugin, '.claude-plugin', 'plugin.json'), JSON.stringify({ name: 'reprise' }))
  // The agent view can move a session out of the pane's process.
  return { args: ['--plugin-dir', plugin], env: { CLAUDE_CODE_DISABLE_AGENT_VIEW: '1' } }
}

/** The settings that turn hooks off, unless stronger ones turn them on again. */
function settingsThatDisableHooks(
  invocation: Invocation,
  given: string | undefined,
): string | null {
  const strongestFirst = [
    ...(given ? [given.trimStart().startsWith('{') ? given : resolve(invocation.cwd, given)] : []),
    join(invocation.cwd, '.claude', 'settings.local.json'),
    join(invocation.cwd, '.claude', 'settings.json'),
    join(storeOf(invocation), 'settings.json'),
  ]
  for (const source of strongestFirst) {
    const isInline = source.trimStart().startsWith('{')
    const settings = parseJson(isInline ? source : textOrEmpty(source), HookSwitch)
    if (settings) return settings.disableAllHooks ? (isInline ? '--settings' : source) : null
  }
  return null
}

export function hooksSilenced(invocation: Invocation): string | null {
  const parsed = parser.parse(invocation.args)
  const cause =
    findFlag(parsed, '--bare', '--safe-mode')?.name ??
    ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'].find((name) =>
      isSwitchedOn(invocation.env[name]),
    )
  if (cause) return `${cause} turns Claude Code's hooks off. Start it without ${cause}.`
  const settings = settingsThatDisableHooks(invocation, findFlag(parsed, '--settings')?.values[0])
  return settings && `Claude Code's hooks are turned off. Remove disableAllHooks from ${settings}.`
}
