import { HostError } from '../../../shared/protocol/messages'
import type { OneShot } from '../history-contract'
import { checkExtraArguments } from '../kit/one-shot'
import { lastWords } from '../kit/run-program'
import { parser, resume } from './arguments'
import {
  changeColumns,
  columnsFor,
  folderIsFrozen,
  NO_SYSTEM_PROMPT,
  otherFolderOf,
} from './folder'
import { gatewayOf } from './gateway'
import { folderOf } from './profiles'

/** Hermes takes the prompt only as an argument, and Linux allows 128 KiB for each argument. */
const MAX_PROMPT_BYTES = 120 * 1024

/** A gateway's client exits with this when it leaves a turn that cannot go on without the user. */
const NEEDS_USER = 3

export const oneShot: OneShot = {
  command(request) {
    const { extraArgs, prompt, session, cwd } = request
    checkExtraArguments(
      parser,
      extraArgs,
      ({ name, role }) => role === 'drop' && name !== '--image',
    )
    if (Buffer.byteLength(prompt) > MAX_PROMPT_BYTES)
      throw new HostError('invalid', 'Hermes takes a prompt of at most 120 KiB.')
    const located = { id: session.id, store: folderOf(session, request.env) }
    const isServed = gatewayOf(located) !== null
    const otherFolder = isServed && otherFolderOf(located, cwd)
    if (otherFolder) throw folderIsFrozen(otherFolder)
    const parts = resume(request)
    const { flags } = parser.parse(parts.args)
    const wordsOf = (isWanted: (flag: (typeof flags)[number]) => boolean): string[] =>
      flags.filter(isWanted).flatMap(({ words }) => words)
    const args = [
      ...wordsOf(({ name }) => name === '--profile'),
      // Not `-z`, which starts a new session whatever `--resume` says.
      ...['chat', '--cli', '--quiet'],
      ...wordsOf(({ role, name }) => role === 'keep' && !(isServed && name === '--verbose')),
      ...extraArgs,
      // The folder is already chosen, and Hermes would print its own choice into the answer.
      ...(isServed ? ['--in', cwd] : ['--no-restore-cwd']),
      ...[`--query=${prompt}`, '--resume', session.id],
    ]
    return { ...parts, args, env: { ...parts.env, TERMINAL_CWD: cwd } }
  },
  prepare(session, { args, cwd, env }) {
    const located = { id: session.id, store: folderOf(session, env) }
    if (gatewayOf(located)) return undefined
    // Hermes sends a resumed session's stored system prompt, rules and all, whatever its flags say.
    const dropsRules = args.includes('--ignore-rules') || args.includes('--safe-mode')
    // Despite `--no-restore-cwd`, the classic interface enters the folder that is on record.
    const isElsewhere = otherFolderOf(located, cwd) !== null
    if (!dropsRules && !isElsewhere) return undefined
    // Hermes stores the system prompt that it builds, which is for this turn only.
    return changeColumns(located, isElsewhere ? columnsFor(cwd) : NO_SYSTEM_PROMPT)
  },
  read({ stdout, stderr, status }) {
    const [, sessionId = null] = [...stderr.matchAll(/^session_id: (\S+)/gm)].at(-1) ?? []
    const text = stdout.trim()
    if (status === NEEDS_USER) {
      const said = lastWords({ stdout: '', stderr, status })
      return { sessionId, text, error: `the session needs you. Open it in a pane. ${said}` }
    }
    // Hermes prints a model's refusal as if that were the answer.
    return { sessionId, text, error: status !== 0 && text ? text : null }
  },
}
