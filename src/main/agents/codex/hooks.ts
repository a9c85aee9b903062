import type { AttachRequest, CommandParts, Invocation } from '../descriptor'
import { type Flag, findFlag } from '../kit/arguments'
import { fieldsOf } from '../kit/loose-json'
import { parser, requestedSession } from './arguments'
import { configIn, overrideIn, tomlString } from './config'
import { hookEvents } from './events'
import { hookHashes } from './hook-trust'
import { isHeldByDaemon } from './locks'
import { storeOf } from './store'

/** The most that Codex allows the hooks that run as it quits. */
const HOOK_TIMEOUT_SECONDS = 3

function hookDefinitions(command: string): string[] {
  const hook = `{type="command",command=${tomlString(command)},timeout=${HOOK_TIMEOUT_SECONDS}}`
  return hookEvents.names.flatMap((event) => ['-c', `hooks.${event}=[{hooks=[${hook}]}]`])
}

export async function attach(request: AttachRequest): Promise<CommandParts> {
  // Hooks need a process of Codex's own, which could not open that session.
  const id = requestedSession(request.args)
  if (id && (await isHeldByDaemon({ id, store: storeOf(request) })))
    throw new Error(
      'its shared daemon still has this session. Your next prompt confirms the session.',
    )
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

/** A `-c` flag for any of these keys replaces hooks that Reprise cannot do without. */
const OWN_KEYS = ['hooks', 'hooks.state', 'hooks.SessionStart', 'hooks.UserPromptSubmit']

function silencesHooks(flag: Flag): boolean {
  if (flag.name === '--disable') return flag.values[0] === 'hooks'
  const { key = '', value } = overrideIn(flag) ?? {}
  if (key === 'features') return fieldsOf(value).hooks === false
  return key === 'features.hooks' ? value === false : OWN_KEYS.includes(key)
}

export function hooksSilenced(invocation: Invocation): string | null {
  const { flags } = parser.parse(invocation.args)
  const flag = flags.find(silencesHooks)
  if (flag) {
    const shown = `${flag.name} ${flag.values[0]?.split('=')[0]}`
    return `${shown} keeps Reprise's hooks from running. Start Codex without it.`
  }
  if (flags.some(({ name, values }) => name === '--enable' && values[0] === 'hooks')) return null
  if (fieldsOf(configIn(storeOf(invocation)).features).hooks !== false) return null
  return "Codex's hooks are turned off. Run `codex features enable hooks`."
}
