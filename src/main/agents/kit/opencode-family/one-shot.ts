import { realpathSync } from 'node:fs'
import { HostError } from '../../../../shared/protocol/messages'
import type { OneShot } from '../../history-contract'
import { ArgumentParser, settingsOf } from '../arguments'
import type { CommandRules } from '../command-rules'
import { parseLine } from '../line-reader'
import { fieldsOf, stringOf, textOf } from '../loose-json'
import { checkExtraArguments } from '../one-shot'
import { realFolder } from '../store-location'
import { databaseOf, holdOpenForStart } from './database'
import { BYPASS_FLAGS } from './flags'
import type { Member } from './member'
import { folderOf, storeOf } from './store'

/** The `run` command has flags of its own, and refuses the terminal interface's. */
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

export function oneShotOf(member: Member, { resume }: CommandRules): OneShot {
  return {
    command(request) {
      const { session, prompt, extraArgs } = request
      checkExtraArguments(runParser, extraArgs, ({ name }) => !runParser.knows(name))
      const parts = resume(request)
      // Given twice, a flag's values would become a list.
      const given = runParser.parse(extraArgs).flags.map(({ name }) => name)
      const settings = settingsOf(
        member.parser.parse(parts.args),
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
      const located = store ?? storeOf(member, invocation)
      holdOpenForStart(databaseOf(member, located))
      const folder = folderOf(member, located, id)
      if (!folder || realFolder(folder) === realpathSync(invocation.cwd)) return
      throw new HostError(
        'failed',
        `${member.name} can run a turn of this session only in ${folder}.`,
      )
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
}
