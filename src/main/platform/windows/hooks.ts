// Hook commands name no path: each shell quotes one differently, and some agents garble quotes.
import { win32 } from 'node:path'
import type { HookCommands, HookShell } from '../contract/programs'

/** The variable holds the quotes around its path. */
const CMD_ARGUMENTS = ['/d', '/c', '%REPRISE_HOOK%']

/** It has no `$`, which bash would expand and Grok would refuse. */
const IN_POWERSHELL =
  'if (Test-Path env:REPRISE_FORWARD) { & (Join-Path (Get-Item env:REPRISE_FORWARD).Value forward.cmd) }'

const STANDING: Record<HookShell, string> = {
  cmd: 'if defined REPRISE_HOOK %REPRISE_HOOK%',
  powershell: IN_POWERSHELL,
  bash: 'test -z "$REPRISE_FORWARD" || ELECTRON_RUN_AS_NODE=1 "$REPRISE_RUNTIME" "$REPRISE_BUNDLE/forward.cjs"',
  any: `powershell -NoProfile -NonInteractive -Command "${IN_POWERSHELL}"`,
}

/** By its full path, since Windows looks for a program in the current folder first. */
export function cmdProgram(): string {
  return win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'cmd.exe')
}

export const windowsHooks: HookCommands = {
  // When cmd runs this line, `call` keeps the second cmd from dropping the path's quotes.
  forward: () => 'cmd /d /c call %REPRISE_HOOK%',
  standingForward: (shell) => STANDING[shell],
  // A version that knows no `args` gives `command` to `shell`. bash drops the backslashes and finds
  // nothing, where PowerShell would start a cmd that reads the payload as commands.
  hookFields: () => ({ command: cmdProgram(), args: CMD_ARGUMENTS, shell: 'bash' }),
  forwarderArgv: (_folder, agentPid) => [
    process.execPath,
    win32.join(process.env.REPRISE_BUNDLE ?? '', 'forward.cjs'),
    String(agentPid),
  ],
  variables: (folder, bundleFolder) => ({
    REPRISE_FORWARD: folder,
    REPRISE_HOOK: `"${win32.join(folder, 'forward.cmd')}"`,
    REPRISE_RUNTIME: process.execPath,
    REPRISE_BUNDLE: bundleFolder,
  }),
}
