import { ArgumentParser, type Flag, type Grammar } from '../kit/arguments'
import { type CommandRules, commandRules } from '../kit/command-rules'
import { UUID } from '../kit/session-ids'
import { storeVariables } from './store'

export const grammar: Grammar = {
  takesPrompt: true,
  abbreviations: false,
  subcommands:
    `accept-program agents attach auth auto-mode daemon doctor gateway import install kill
    logs mcp plugin plugins purge rc remote-control respawn rm setup-token stop ultrareview update
    upgrade`.split(/\s+/),
  paths: {
    needed: [
      '--agents',
      '--append-system-prompt-file',
      '--mcp-config',
      '--settings',
      '--system-prompt-file',
    ],
    optional: ['--add-dir', '--plugin-dir'],
  },
  flags: {
    keep: {
      none: [
        '--allow-dangerously-skip-permissions',
        '--ax-screen-reader',
        '--bare',
        '--brief',
        '--chrome',
        '--dangerously-skip-permissions',
        '--disable-slash-commands',
        '--exclude-dynamic-system-prompt-sections',
        '--ide',
        '--no-chrome',
        '--restricted',
        '--safe-mode',
        '--strict-mcp-config',
        '--verbose',
      ],
      one: [
        '--advisor',
        '--agent',
        '--agents',
        '--append-system-prompt',
        '--append-system-prompt-file',
        '--autocompact',
        '--debug-file',
        '--effort',
        '--fallback-model',
        '--max-thinking-tokens',
        '--model',
        '--permission-mode',
        '--plugin-dir',
        '--plugin-url',
        '--remote-control-session-name-prefix',
        '--setting-sources',
        '--settings',
        '--system-prompt',
        '--system-prompt-file',
        '--system-prompt-snapshot',
        '--teammate-mode',
        '--thinking',
      ],
      optional: ['--debug -d', '--prompt-suggestions', '--remote-control --rc'],
      many: [
        '--add-dir',
        '--allowed-tools --allowedTools',
        '--betas',
        '--channels',
        '--disallowed-tools --disallowedTools',
        '--mcp-config',
        '--tools',
      ],
    },
    drop: {
      none: [
        '--continue -c',
        '--fork-session',
        '--tmux',
        // These work only with --print.
        '--allow-account-switch',
        '--forward-subagent-text',
        '--include-hook-events',
        '--include-partial-messages',
        '--no-session-persistence',
        '--replay-user-messages',
      ],
      one: [
        // The name is in the transcript. Given again it would undo a /rename.
        '--name -n',
        '--prefill',
        '--session-id',
        // These work only with --print.
        '--input-format',
        '--json-schema',
        '--max-budget-usd',
        '--max-turns',
        '--output-format',
        '--permission-prompts',
      ],
      optional: ['--resume -r', '--from-pr', '--teleport', '--worktree -w'],
      many: ['--file'],
    },
    other: {
      none: [
        '--print -p',
        '--help -h',
        '--version -v',
        '--background --bg',
        '--desktop',
        '--init-only',
      ],
      one: ['--environment'],
      optional: ['--cloud --remote'],
    },
  },
}

export const parser: ArgumentParser = new ArgumentParser(grammar)

function isBypass({ name, values }: Flag): boolean {
  if (name === '--permission-mode') return values[0] === 'bypassPermissions'
  return name === '--dangerously-skip-permissions'
}

export const rules: CommandRules = commandRules({
  parser,
  sessionId: UUID,
  resumeFlag: '--resume',
  forkFlag: '--fork-session',
  leadElsewhere: ['--continue', '--fork-session'],
  isBypass,
  storeVariables,
})
