import { ArgumentParser, findFlag, type Grammar } from '../kit/arguments'
import { commandRules } from '../kit/command-rules'
import { isV3Id, SESSION_ID, storeVariables } from './store'

export const grammar: Grammar = {
  takesPrompt: true,
  abbreviations: false,
  subcommands:
    `acp agent chat crew dashboard debug diagnostic doctor help init inline integrations issue
    launch login logout mcp powers profile quit restart serve settings setup theme translate update
    user version voice whoami`.split(/\s+/),
  flags: {
    keep: {
      none: [
        '--legacy-ui --classic',
        '--require-mcp-startup',
        '--trust-all-tools -a',
        '--tui',
        '--v2',
        '--v3',
        '--verbose -v',
      ],
      one: [
        '--agent --profile',
        '--agent-engine',
        '--effort',
        '--model',
        '--trust-tools',
        '--wrap -w',
      ],
    },
    drop: {
      none: ['--resume -r', '--resume-picker --list'],
      one: ['--resume-id', '--format -f', '--session-source'],
    },
    other: {
      none: [
        '--cloud',
        '--help -h',
        '--help-all',
        '--list-models',
        '--list-sessions -l',
        '--no-interactive --non-interactive',
        '--version -V',
      ],
      one: ['--delete-session -d', '--output-format'],
    },
  },
}

const parser = new ArgumentParser(grammar)

const usual = commandRules({
  parser,
  sessionId: SESSION_ID,
  resumeFlag: '--resume-id',
  chatCommand: 'chat',
  isBypass: ({ name }) => name === '--trust-all-tools',
  storeVariables,
})

export const rules: typeof usual = {
  ...usual,
  // Where V2 is the default engine, it answers a V3 id with a new session and no warning.
  resume(request) {
    const parts = usual.resume(request)
    const namesEngine = findFlag(parser.parse(parts.args), '--v3', '--agent-engine')
    if (!request.session || !isV3Id(request.session.id) || namesEngine) return parts
    return { ...parts, args: parts.args.toSpliced(-2, 0, '--v3') }
  },
}

export function olderEngineFlag(args: string[]): string | null {
  const flag = findFlag(parser.parse(args), '--legacy-ui', '--v2', '--v3', '--agent-engine')
  if (!flag || flag.name === '--v3' || ['v3', 'kas'].includes(flag.values[0] ?? '')) return null
  return flag.words.join(' ')
}
