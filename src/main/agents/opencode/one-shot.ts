import { realpathSync } from 'node:fs'
import { HostError } from '../../../shared/protocol/messages'
import type { OneShot } from '../history-contract'
import { ArgumentParser, settingsOf } from '../kit/arguments'
import { unlessMissing } from '../kit/files'
import { parseLine } from '../kit/line-reader'
import { fieldsOf, stringOf, textOf } from '../kit/loose-json'
import { checkExtraArguments } from '../kit/one-shot'
import { BYPASS_FLAGS, parser, resume } from './arguments'
import { databaseOf, holdOpenForStart } from './database'
import { folderOf, storeOf } from './store'

/** `opencode run` has flags of its own, and refuses the terminal interface's. */
const runParser = new ArgumentParser({
  takesPrompt: true,
  abbreviations: false,
  subcommands: [],
  flags: {
    keep: {
      none: [...BYPASS_FLAGS, '--print-logs', '--pure', '--thinking'],
      one: ['--agent', '--log-level', '--model -m', '--variant'],
      many: ['--file -f'],
    },
    drop: {},
    other: {},
  },
})

export const oneShot: OneShot = {
  command(request) {
    const { session, prompt, extraArgs } = request
    checkExtraArguments(runParser, extraArgs, ({ name }) => !runParser.knows(name))
    const parts = resume(request)
    // Given twice, a flag's values would become a list.
    const given = runParser.parse(extraArgs).flags.map(({ name }) => name)
    const settings = settingsOf(
      parser.parse(parts.args),
      ({ name }) => !runParser.knows(name) || given.includes(name),
    )
    const args = [
      'run',
      ...settings.args,
      ...extraArgs,
      '--session',
      session.id,
      '--format',
      'json',
    ]
    return { ...parts, args, input: prompt }
  },
  // From another folder, `run` sends the prompt and then waits for ever for the answer.
  prepare({ id, store }, invocation) {
    holdOpenForStart(databaseOf(store ?? storeOf(invocation)))
    const folder = folderOf(store ?? storeOf(invocation), id)
    if (!folder || unlessMissing(() => realpathSync(folder)) === realpathSync(invocation.cwd))
      return
    throw new HostError('failed', `OpenCode can run a turn of this session only in ${folder}.`)
  },
  read({ stdout }) {
    const lines = stdout.split('\n').flatMap((line) => parseLine(line).values)
    const texts = lines.filter(({ type }) => type === 'text').map(({ part }) => fieldsOf(part))
    const failure = lines.findLast(({ type }) => type === 'error')
    const { name, data } = fieldsOf(failure?.error)
    const cause = stringOf(fieldsOf(data).message) ?? stringOf(name) ?? 'It gave no cause.'
    return {
      sessionId: stringOf(lines.at(-1)?.sessionID) ?? null,
      text: textOf(texts.filter(({ messageID }) => messageID === texts.at(-1)?.messageID)),
      error: failure ? cause : null,
    }
  },
}
