import type { CommandParts, ResumeRequest } from '../descriptor'
import { ArgumentParser, findFlag, type Grammar } from '../kit/arguments'
import { type CommandRules, commandRules } from '../kit/command-rules'
import { LOCAL_ID, SESSION_ID, storeVariables } from './location'

export const grammar: Grammar = {
  takesPrompt: false,
  abbreviations: false,
  subcommands: `agents app-server backend channel-gateway channels computers connect cron dream
    environments envs feedback install local-backend mcp memfs memory messages model models mods
    monitors permissions remote sandbox secret server setup shared-memory skills steps teleport
    trajectories trajectory update upgrade usage variable version`.split(/\s+/),
  paths: { optional: ['--skills'] },
  flags: {
    keep: {
      none: [
        '--memfs',
        '--no-bundled-skills',
        '--no-memfs',
        '--no-mods --no-extensions',
        '--no-skills',
        '--no-system-info-reminder',
        '--yolo',
      ],
      one: [
        '--allowedTools',
        '--backend',
        '--disallowedTools',
        '--model -m',
        '--permission-mode',
        '--reflection-step-count',
        '--reflection-trigger',
        '--skill-sources',
        '--skills',
        '--tools',
        '--toolset',
      ],
    },
    drop: {
      none: ['--new', '--new-agent', '--resume -r'],
      one: [
        '--conversation --conv -C',
        // Letta refuses these beside a conversation.
        '--agent -a',
        '--name -n',
        // These are saved in the agent.
        '--base-tools',
        '--embedding',
        '--personality',
        '--system -s',
        '--system-custom',
      ],
    },
    other: {
      none: ['--prompt -p', '--run', '--help -h', '--version -v', '--info', '--update --upgrade'],
    },
  },
}

export const parser = new ArgumentParser(grammar)

const UNRESTRICTED = ['unrestricted', 'bypassPermissions', 'fullAccess']

const usual = commandRules({
  parser,
  sessionId: SESSION_ID,
  resumeFlag: '--conversation',
  isBypass: ({ name, values: [mode = ''] }) =>
    name === '--yolo' || (name === '--permission-mode' && UNRESTRICTED.includes(mode)),
  storeVariables,
})

/** Letta is unrestricted by default, so leaving the flag out would not bring its questions back. */
function withStricterMode({ args, keepBypass }: ResumeRequest): string[] {
  return !keepBypass && usual.bypassFlag(args) ? ['--permission-mode', 'standard', ...args] : args
}

export function resume(request: ResumeRequest): CommandParts {
  const { session } = request
  const parts = usual.resume({ ...request, args: withStricterMode(request) })
  // Without `--new`, Letta would open the folder's last conversation, which may be another pane's.
  if (!session) return { ...parts, args: [...parts.args, '--new'] }
  // The user's default backend may have changed since. Of two such flags, the last one wins.
  const backend = LOCAL_ID.test(session.id) ? 'local' : 'cloud'
  if (findFlag(parser.parse(parts.args), '--backend')?.values[0] === backend) return parts
  return { ...parts, args: parts.args.toSpliced(-2, 0, '--backend', backend) }
}

export const rules: CommandRules = { ...usual, resume }
