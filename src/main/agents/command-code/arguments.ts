import { ArgumentParser, type Flag, type Grammar } from '../kit/arguments'

export const grammar: Grammar = {
  takesPrompt: true,
  abbreviations: false,
  subcommands:
    `auth config feedback help info issue learn-taste login logout mcp mods providers sandbox skills
    status taste update whoami`.split(/\s+/),
  flags: {
    keep: {
      none: [
        '--accept-edits --auto-accept',
        '--dangerously-skip-permissions --yolo',
        '--debug -d',
        '--experimental',
        '--local',
        '--local-only',
        '--no-auto-update',
        '--no-session',
        '--no-skills',
        '--plan',
        '--skip-onboarding',
        '--staging',
        '--trust -t',
      ],
      one: [
        '--add-dir',
        '--effort',
        '--mod',
        '--mod-option',
        '--model -m',
        '--permission-mode',
        '--skill',
      ],
    },
    drop: {
      none: ['--continue -c', '--fork-session', '--ide-setup', '--tools-all', '--verbose'],
      one: [
        '--benchmark-output',
        '--config',
        '--max-turns',
        '--name -n',
        '--output-format',
        '--session',
        '--tools-enable',
      ],
      optional: ['--resume -r --sessions', '--worktree -w'],
    },
    other: { none: ['--help -h', '--list-models', '--version -v'], optional: ['--print -p'] },
  },
}

export const parser: ArgumentParser = new ArgumentParser(grammar)

export function isBypass({ name, values }: Flag): boolean {
  if (name === '--permission-mode') return /^(bypass|yolo)/.test(values[0] ?? '')
  return name === '--dangerously-skip-permissions'
}
