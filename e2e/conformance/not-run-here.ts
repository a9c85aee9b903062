/** Agents that the suite cannot run: the version, what was run by hand, and what was only read. */
export const NOT_RUN_HERE: Record<string, [string, string, string]> = {
  droid: [
    '0.225.2',
    'by hand: `exec`, and a turn, an approval and a resume in its worker',
    'its interface, which needs a login; `--resume`, `--fork`, subagents',
  ],
  dsh: [
    '0.1.0-rc.8',
    'by hand: the plugin in a headless run, with subagents',
    'resuming and switching sessions in dsh-tui 0.10.2',
  ],
  kiro: ['2.x, 3.0', 'nothing', 'everything'],
  cursor: ['2026.08 to 2026.10', 'nothing', 'everything'],
  amp: [
    '0.0.1790142911',
    'on a mock of its server: the plugin, resuming a thread, and a thread that has gone',
    'turns, which run on its server; switching threads',
  ],
  'command-code': ['1.64.0', 'nothing', 'not resumable; its flags, and the way back'],
}
