import { join } from 'node:path'
import type { AttachRequest, CommandParts, Invocation } from '../descriptor'
import { type Flag, findFlag } from '../kit/arguments'
import { textOrEmpty } from '../kit/files'
import { parser } from './arguments'
import { HOOK_EVENTS } from './events'
import { hookHashes } from './hook-trust'
import { storeOf } from './store'

/** The most that Codex allows the hooks that run as it quits. */
const HOOK_TIMEOUT_SECONDS = 3

/** JSON's escapes are all valid in TOML. */
const tomlString: (text: string) => string = JSON.stringify

function hookDefinitions(command: string): string[] {
  const hook = `{type="command",command=${tomlString(command)},timeout=${HOOK_TIMEOUT_SECONDS}}`
  return HOOK_EVENTS.flatMap((event) => ['-c', `hooks.${event}=[{hooks=[${hook}]}]`])
}

export async function attach(request: AttachRequest): Promise<CommandParts> {
  const definitions = hookDefinitions(request.forwardCommand)
  const trusted = Object.entries(await hookHashes(request, definitions)).map(
    ([key, hash]) => `${tomlString(key)}={trusted_hash=${tomlString(hash)}}`,
  )
  // The shared daemon would run every pane's hooks with the first pane's environment.
  // Codex refuses the flag when it is given twice.
  const ownProcess = findFlag(parser.parse(request.args), '--no-daemon') ? [] : ['--no-daemon']
  return {
    args: [
      ...ownProcess,
      ...definitions,
      ...['-c', `hooks.state={${trusted.join(',')}}`],
      // Hooks wait for a prompt, so until then the title is what names the session on screen.
      ...['-c', 'tui.terminal_title=["session-id"]'],
    ],
    env: {},
  }
}

function silencesHooks({ name, values: [value = ''] }: Flag): boolean {
  if (name === '--disable') return value === 'hooks'
  const replacesOurs = /^hooks(\.(state|SessionStart|UserPromptSubmit))?\s*=/
  return (
    name === '--config' && (replacesOurs.test(value) || /^features\.hooks\s*=\s*false/.test(value))
  )
}

/** `hooks = false` in the `[features]` table, which is what `codex features disable` writes. */
const HOOKS_FEATURE_OFF = /^\s*\[features\].*\n(?:(?!\s*\[).*\n)*?\s*hooks\s*=\s*false/m

export function hooksSilenced(invocation: Invocation): string | null {
  const { flags } = parser.parse(invocation.args)
  const flag = flags.find(silencesHooks)
  if (flag) {
    const shown = `${flag.name} ${flag.values[0]?.split('=')[0]}`
    return `${shown} keeps Reprise's hooks from running. Start Codex without it.`
  }
  if (flags.some(({ name, values }) => name === '--enable' && values[0] === 'hooks')) return null
  const config = textOrEmpty(join(storeOf(invocation), 'config.toml')).replaceAll('\r', '')
  if (!HOOKS_FEATURE_OFF.test(config)) return null
  return "Codex's hooks are turned off. Run `codex features enable hooks`."
}
