import { ArgumentParser, type Grammar } from '../kit/arguments'

export const grammar: Grammar = {
  takesPrompt: true,
  abbreviations: false,
  // `launch` is the default command, so it is read like a prompt: a conversation, and not replayed.
  subcommands:
    `acp agents auth-broker auth-gateway bench browser-relay cleanse collab commit completions
    compress config dry-balance gallery gc git grep grievances help if-bench images img install join
    models plugin plugins ps q read render say search setup share shell ssh stats tiny-models token
    ttsr update usage worktree wt`.split(/\s+/),
  paths: {
    needed: ['--config', '--extension', '--hook', '--trusted-extension'],
    optional: ['--add-dir', '--plugin-dir'],
  },
  flags: {
    keep: {
      none: [
        '--auto-approve --yolo',
        ...`--advisor --allow-home --external-thinking --hide-thinking --no-extensions --no-lsp
          --no-prewalk --no-pty --no-rules --no-skills --no-title --no-tools --prewalk
          --print-thoughts`.split(/\s+/),
      ],
      one: [
        '--extension -e',
        ...`--add-dir --api-key --append-system-prompt --approval-mode --config --hook --max-time
          --model --models --plan --plugin-dir --prewalk-into --profile --prompt-cache-key --provider
          --service-tier --session-dir --skills --slow --smol --system-prompt --thinking --tools
          --trusted-extension`.split(/\s+/),
      ],
    },
    drop: {
      none: ['--continue -c', '--from-claude', '--from-codex', '--no-session', '--plan-yolo'],
      // The pane moves to the folder that `--cwd` names.
      one: ['--cwd', '--fork', '--plan-yolo-into', '--provider-session-id'],
      optional: ['--resume -r --session'],
    },
    other: {
      none: ['--print -p', '--help -h', '--version -v'],
      one: ['--alias', '--export', '--mode'],
    },
  },
}

export const parser: ArgumentParser = new ArgumentParser(grammar)
