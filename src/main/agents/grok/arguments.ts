import { ArgumentParser, type Grammar } from '../kit/arguments'

const list = (flags: string): string[] => flags.split(/\s+/)

export const grammar: Grammar = {
  takesPrompt: true,
  abbreviations: false,
  subcommands: list(`agent clone completions cursor-worker dashboard disk-usage doctor du export
    help inspect leader login logout mcp memory models plugin sessions setup share trace update
    usage v version workspace worktree wrap`),
  paths: { needed: ['--cwd'], changesFolder: '--cwd' },
  flags: {
    keep: {
      none: [
        '--always-approve --yolo --dangerously-skip-permissions',
        ...list(`--debug --disable-web-search --experimental-memory --fs-read --fs-write
          --fullscreen --leader --log-sampling --minimal --no-alt-screen --no-ask-user
          --no-auto-update --no-leader --no-memory --no-plan --no-subagents
          --no-wait-for-background --terminal --todo-gate`),
      ],
      one: [
        '--allow --allowedTools',
        '--deny --disallowedTools',
        '--model -m',
        '--reasoning-effort --effort',
        '--rules --append-system-prompt',
        '--system-prompt-override --system-prompt',
        ...list(`--agent --agents --background-wait-timeout --client-identifier --compaction-detail
          --compaction-mode --cwd --debug-file --disallowed-tools --hunk-tracker-mode --installer
          --leader-socket --max-turns --permission-mode --sandbox --storage-mode --tools`),
      ],
    },
    drop: {
      none: [
        '--continue -c',
        ...list(`--force-login --fork-session --include-partial-messages --memory-flush --oauth
          --restore-code --trust --verbatim`),
      ],
      one: ['--json-schema', '--output-format', '--session-id -s', '--worktree-ref --ref'],
      optional: ['--resume -r --load', '--worktree -w'],
    },
    other: {
      none: ['--help -h', '--version -v -V'],
      one: ['--single -p --print', '--prompt-file', '--prompt-json'],
    },
  },
}

export const parser: ArgumentParser = new ArgumentParser(grammar)
