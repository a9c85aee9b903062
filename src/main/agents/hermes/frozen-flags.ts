// The gateway freezes a launch's settings into its session. A resume may repeat them exactly, and is
// refused if it names any other value.

import { isDeepStrictEqual } from 'node:util'
import type { Flag } from '../kit/arguments'
import type { Frozen } from './gateway'

/** The gateway's name for each is the flag's, with underscores. */
const FREEZABLE = `--accept-hooks --base-url --checkpoints --ignore-rules --ignore-user-config
  --max-turns --model --pass-session-id --provider --run-budget --safe-mode --skills --source
  --toolsets --verbose --yolo`.split(/\s+/)
const LISTS = ['--skills', '--toolsets']
/** The TUI refuses `--reasoning`, and a gateway's clients take `--in` for `--no-restore-cwd`. */
const REFUSED = ['--reasoning', '--no-restore-cwd']

function isAsFrozen(name: string, flags: Flag[], { request }: Frozen): boolean {
  const values = flags.filter((flag) => flag.name === name).flatMap((flag) => flag.values)
  const frozen = request[name.slice(2).replaceAll('-', '_')]
  if (values.length === 0) return frozen === true
  if (name === '--model') return values.at(-1) === (request.model_requested ?? frozen)
  if (!LISTS.includes(name)) return values.at(-1) === String(frozen)
  const items = values.flatMap((value) => value.split(',').map((item) => item.trim()))
  return isDeepStrictEqual([...new Set(items.filter(Boolean))], frozen)
}

/** @returns the names of the flags that a resume must leave out, and what the user is told */
export function againstFrozen(
  flags: Flag[],
  frozen: Frozen | null,
  keepBypass: boolean,
): { leftOut: string[]; warnings: string[] } {
  const differing = [...new Set(flags.map(({ name }) => name))].filter(
    (name) => FREEZABLE.includes(name) && !(frozen && isAsFrozen(name, flags, frozen)),
  )
  const warnings = differing.map(
    (name) => `${name} is left out: Hermes's gateway keeps the session's own settings.`,
  )
  const isAskedFor = keepBypass && flags.some(({ name }) => name === '--yolo')
  if (frozen?.request.yolo === true && !isAskedFor) {
    warnings.push(
      "The session began with --yolo, and Hermes's gateway may still skip its approvals. /yolo there changes that.",
    )
  }
  return { leftOut: [...differing, ...REFUSED], warnings }
}
