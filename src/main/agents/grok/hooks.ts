// Grok's interface has no flag for hooks, but loads every file in its `hooks` folder.
import { standingForward } from '../../platform/programs'
import type { CommandParts, Invocation, ManagedHooks } from '../descriptor'
import { findFlag } from '../kit/arguments'
import { commandHooks, inEveryStore, ownFiles } from '../kit/hook-files'
import { parser } from './arguments'
import { hookEvents } from './events'
import { storeOf } from './folders'

const HOOK_TIMEOUT_SECONDS = 5
/**
 * Grok refuses a command that names an unset variable, `$PPID` included, unless the variable has a
 * default. On Windows it runs hooks in PowerShell or Git Bash, whichever it finds.
 */
const command = standingForward('any').replace(/\$(\w+)/g, (_, name) => `\${${name}:-}`)

export const managedHooks: ManagedHooks = inEveryStore({
  consent:
    'Reprise adds one file to Grok, ~/.grok/hooks/reprise.json, that tells it which conversation ' +
    'a pane has. Your settings stay as they are, and outside Reprise it does nothing.',
  storeOf,
  ...ownFiles({
    'hooks/reprise.json': commandHooks(hookEvents.names, {
      command,
      timeout: HOOK_TIMEOUT_SECONDS,
    }),
  }),
})

/** A leader runs the hooks of all terminals, with the variables of the one that started it. */
export async function attach({ args }: Invocation): Promise<CommandParts> {
  const hasChosen = findFlag(parser.parse(args), '--leader', '--no-leader')
  return { args: hasChosen ? [] : ['--no-leader'], env: {} }
}

export function hooksSilenced({ args }: Invocation): string | null {
  return findFlag(parser.parse(args), '--leader')
    ? "Grok's shared leader does not tell panes apart. Start it without --leader."
    : null
}
