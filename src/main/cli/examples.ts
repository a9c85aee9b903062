import type { Command } from 'commander'
import { table } from './support'

/** Each is shown in the help of its verb, and of that verb's group. */
export const EXAMPLES = [
  'open ~/app',
  'open --host devbox app',
  'workspace list',
  'workspace close --empty',
  'workspace layout ~/app',
  'scheme list',
  'scheme import Dracula.itermcolors',
  'scheme remove Dracula',
  'web start',
  'web start --url https://laptop.example.ts.net',
  'web pair --role reply',
  'web devices',
  'web status',
  'web revoke d_8f3k2m9xq41vd',
  'web stop',
  'host start',
  'host run',
  'host stop --timeout 10',
  'host restart',
  'host status --json',
  'host install --command',
  'host uninstall',
  'pane new --name api -- claude --model opus',
  'pane new --agent codex --right api',
  'pane list --json',
  "pane prompt api 'Review the last commit' --wait",
  'pane prompt api --file plan.md --at 17:30',
  'pane queue api',
  'pane queue api --move q_8f3k2m9xq41vd --to 1',
  'pane queue api --clear',
  'pane answer api allow --question q_5tn0c7w2hy6ra',
  "pane send server 'npm start' --enter",
  'pane read api --lines 40',
  'pane wait api --status idle --timeout 600',
  'pane wait api web --any --status idle,waiting',
  'pane wait tests --exit',
  'pane get api',
  'pane tokens api',
  'pane rename p_8f3k2m9xq41vd api',
  'pane fork api',
  'pane close api',
  'pane reopen',
  'pane retry api --cwd ~/moved/app',
  'pane start-fresh api',
  'pane keep-session api',
  'pane continue api',
  'pane resend api 4',
  'pane turns api',
  'pane move api --to devbox',
  'pane move api --to local --plan',
  'pane handover api --agent codex',
  'pane timeline api',
  'pane rewind api 3',
  'pane run-again server',
  'pane dismiss api',
  'pane sleep api',
  'pane open-shell api',
  'pane history api',
  'inbox',
  'events --host devbox',
  'attach api',
  'check',
  'report --json',
  'restore api',
  "task --agent claude 'Fix the login form'",
  "task --agent codex --base release/2.1 'Backport the fix'",
  'tasks list',
  'tasks diff fix-the-login-form',
  "tasks commit fix-the-login-form -m 'Refuse blank names'",
  'tasks update fix-the-login-form --to-agent',
  'tasks merge fix-the-login-form --squash',
  'tasks push fix-the-login-form',
  'tasks pr fix-the-login-form --draft',
  'tasks remove fix-the-login-form',
  'standby set devbox',
  'standby status',
  'standby off',
  'standby list',
  'standby resume p_8f3k2m9xq41vd',
  'sessions list --agent hermes',
  "sessions search 'refreshSession 401'",
  "sessions show 'Fix login'",
  "sessions export 'Fix login' -o login.md",
  "sessions resume 'Fix login'",
  "sessions rename 20261225_094523 'Fix login'",
  "sessions pin 'Fix login'",
  "sessions unpin 'Fix login'",
  "sessions delete 'Fix login'",
  "sessions undelete 'Fix login'",
  "ask --continue 'What is left to do?'",
  "ask --resume 'Fix login' Summarise -- --model haiku",
  'adopt',
  'adopt 4242',
  'remote add devbox me@example.com:2222',
  'remote add ubuntu wsl://Ubuntu',
  'remote candidates',
  'remote list',
  'remote reconnect devbox',
  'remote update devbox',
  'remote forward devbox 3000',
  'remote remove devbox',
  'hooks install hermes',
  'hooks remove hermes',
  'hooks status',
  'track 7f3a9c --status idle',
  'doctor',
  'doctor --bundle',
  'mcp',
  'selftest',
  'completion bash',
]

const FIRST_STEPS: [example: string, does: string][] = [
  ['~/app', 'open the window on a folder'],
  ['host start', 'or run with no window'],
  ['pane new --name api -- claude', 'start an agent'],
  ['attach api', 'use it from this terminal'],
  ['check', 'see what a reboot would do now'],
]

function showAfterHelp(command: Command, lines: () => string[]): void {
  command.addHelpText('after', () => {
    const text = lines()
      .map((line) => `  reprise ${line}`)
      .join('\n')
    return text && `\nExamples:\n${text}`
  })
}

function addBelow(group: Command, prefix: string): void {
  for (const command of group.commands) {
    const path = `${prefix}${command.name()} `
    showAfterHelp(command, () => EXAMPLES.filter((example) => `${example} `.startsWith(path)))
    addBelow(command, path)
  }
}

/** Call after every verb has been added. */
export function addExamples(program: Command): void {
  showAfterHelp(program, () =>
    table(FIRST_STEPS.map(([example, does]) => [example, `# ${does}`])).split('\n'),
  )
  addBelow(program, '')
}
