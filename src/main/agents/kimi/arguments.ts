import type { Environment } from '../descriptor'
import { ArgumentParser, type Grammar } from '../kit/arguments'
import { type CommandShape, commandRules } from '../kit/command-rules'
import { SESSION_ID, storeOf } from './store'

export const grammar: Grammar = {
  takesPrompt: false,
  abbreviations: false,
  subcommands: `__plugin_run_node __update_download acp doctor export fork install-desktop login
    migrate provider rc remote server session update upgrade vis web`.split(/\s+/),
  paths: { needed: ['--add-dir'], optional: ['--skills-dir'] },
  flags: {
    keep: {
      none: ['--auto', '--yolo -y --yes --auto-approve', '--plan'],
      one: ['--add-dir', '--model -m', '--skills-dir'],
    },
    drop: {
      none: ['--continue -c -C'],
      // A session remembers its agent profile, and refuses to be told it again.
      one: ['--agent', '--agent-file', '--output-format'],
      optional: ['--session -S --resume -r'],
    },
    other: { none: ['--help -h', '--version -V'], one: ['--prompt -p'] },
  },
}

export const parser: ArgumentParser = new ArgumentParser(grammar)

const shape: CommandShape = {
  parser,
  sessionId: SESSION_ID,
  resumeFlag: '--session',
  leadElsewhere: ['--continue'],
  isBypass: ({ name }) => name === '--auto' || name === '--yolo',
  storeVariables: (store, place): { env: Environment } => ({
    env: store === storeOf(place) ? {} : { KIMI_CODE_HOME: store },
  }),
}

export const rules: ReturnType<typeof commandRules> = commandRules(shape)
