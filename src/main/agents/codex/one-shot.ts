import type { OneShot } from '../history-contract'
import type { Flag } from '../kit/arguments'
import { parseLine } from '../kit/line-reader'
import { fieldsOf, stringOf } from '../kit/loose-json'
import { checkExtraArguments } from '../kit/one-shot'
import { parser, resume } from './arguments'
import { tomlString } from './config'

const REFUSED = ['--all', '--cd', '--ephemeral', '--json', '--last', '--worktree']

/** `codex exec` lacks some of the interactive flags. */
function wordsForExec({ name, values, words }: Flag): string[] {
  if (name === '--ask-for-approval') return ['-c', `approval_policy=${tomlString(values[0] ?? '')}`]
  if (name === '--search') return ['-c', 'web_search="live"']
  return name === '--no-alt-screen' || name === '--no-daemon' ? [] : words
}

export const oneShot: OneShot = {
  command(request) {
    const { extraArgs, session, prompt } = request
    checkExtraArguments(parser, extraArgs, ({ name }) => REFUSED.includes(name))
    const parts = resume(request)
    const extra = parser.parse(extraArgs).flags
    // Codex refuses most flags when they are given twice.
    const isReplaced = ({ name }: Flag): boolean =>
      !/^--(config|add-dir|enable|disable)$/.test(name) && extra.some((flag) => flag.name === name)
    const recorded = parser.parse(parts.args).flags.filter((flag) => !isReplaced(flag))
    const flags = [...recorded, ...extra].flatMap(wordsForExec)
    const own = ['--skip-git-repo-check', '--json'].filter((flag) => !flags.includes(flag))
    return { ...parts, args: ['exec', ...flags, ...own, 'resume', session.id, '-'], input: prompt }
  },
  read({ stdout }) {
    const events = stdout.split('\n').flatMap((line) => parseLine(line).values)
    const last = (type: string): Record<string, unknown> =>
      events.findLast((event) => event.type === type) ?? {}
    const answer = events
      .map(({ item }) => fieldsOf(item))
      .findLast(({ type }) => type === 'agent_message')
    return {
      sessionId: stringOf(last('thread.started').thread_id) ?? null,
      text: stringOf(answer?.text) ?? '',
      error: stringOf(fieldsOf(last('turn.failed').error).message) ?? null,
    }
  },
}
