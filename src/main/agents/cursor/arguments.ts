import { ArgumentParser, type Grammar, hasOtherFlag } from '../kit/arguments'
import { commandRules } from '../kit/command-rules'
import { UUID } from '../kit/session-ids'
import { storeVariables } from './store'

/** The subcommands that open a chat: new, picked from a list, or the latest. */
const CHAT_COMMANDS = ['agent', 'ls', 'resume']

export const grammar: Grammar = {
  takesPrompt: true,
  abbreviations: false,
  subcommands: [
    ...CHAT_COMMANDS,
    ...`about acp bedrock create-chat generate-rule help install-shell-integration login logout mcp
    models persist plugin rule status team uninstall-shell-integration update upgrade whoami
    worker`.split(/\s+/),
  ],
  paths: { optional: ['--add-dir', '--plugin-dir'] },
  flags: {
    keep: {
      none: ['--approve-mcps', '--auto-review', '--force -f', '--plan', '--trust', '--yolo'],
      one: [
        '--add-dir',
        '--api-key',
        '--endpoint -e',
        '--header -H',
        '--mode',
        '--model -m',
        '--plugin-dir',
        '--sandbox',
      ],
    },
    drop: {
      none: ['--continue', '--skip-worktree-setup', '--stream-partial-output'],
      // Replayed, `--workspace` would lead to another folder's chats than those that were checked.
      one: ['--output-format', '--workspace', '--worktree-base'],
      optional: ['--resume', '--worktree -w'],
    },
    other: { none: ['--cloud', '--help -h', '--list-models', '--print -p', '--version -v'] },
  },
}

const parser = new ArgumentParser(grammar)

const usual = commandRules({
  parser,
  sessionId: UUID,
  resumeFlag: '--resume',
  leadElsewhere: ['--continue', '--worktree'],
  isBypass: ({ name }) => name === '--force' || name === '--yolo',
  storeVariables,
})

export const rules: typeof usual = {
  ...usual,
  classify(args) {
    const parsed = parser.parse(args)
    const isChat = CHAT_COMMANDS.includes(parsed.subcommand ?? 'agent')
    return isChat && !hasOtherFlag(parsed) ? 'conversation' : 'other'
  },
}
