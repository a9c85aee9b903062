// The integration of PowerShell, cmd and Git Bash. Their scripts are in resources/host/shell.
import { win32 } from 'node:path'
import type { ShellRules } from '../contract/shells'
import { programName } from '../program-names'

/** Only cmd has these on PATH: any other caller's arguments would be read as commands. */
const CMD_SHIMS = win32.join('cmd', 'reprise-shims')
/** It runs after the profile. An execution policy is about script files, and this runs none. */
const POWERSHELL_START =
  "if ($ExecutionContext.SessionState.LanguageMode -eq 'FullLanguage') { " +
  "& ([scriptblock]::Create([IO.File]::ReadAllText($env:REPRISE_INTEGRATION + '\\shell\\integration.ps1'))) }"
/** This `bash` opens a WSL distribution. */
const WSL_BASH = /[\\/](System32|WindowsApps)[\\/]bash\.exe$/i

function isPowerShell(program: string): boolean {
  return ['pwsh', 'powershell'].includes(programName(program))
}

export const windowsShells: ShellRules = {
  shimClient: 'windows-shim.cjs',
  shimsExec: false,
  otherShims: (program) => [
    { path: win32.join(CMD_SHIMS, `${program}.cmd`), source: win32.join('shell', 'launch.cmd') },
  ],
  prepare(shell, env, folder) {
    const name = programName(shell)
    if (isPowerShell(shell)) return { args: ['-NoExit', '-Command', POWERSHELL_START], env }
    if (name === 'cmd')
      return {
        args: [],
        env: { ...env, PATH: `${win32.join(folder, CMD_SHIMS)};${env.PATH ?? ''}` },
      }
    if (name !== 'bash' || WSL_BASH.test(shell)) return { args: [], env }
    // Git Bash gets its PATH from /etc/profile, which goes to the home folder unless told not to.
    const login = { REPRISE_LOGIN: '1', CHERE_INVOKING: '1' }
    return { args: ['--rcfile', `${folder}/shell/bashrc`], env: { ...env, ...login } }
  },
  async folderOf({ pid, argv }, processes) {
    if (!isPowerShell(argv[0] ?? '')) return processes.cwd(pid)
    // `cd` does not move PowerShell's process. The pid tells its own note from an inherited one.
    const note = (await processes.environment(pid))?.REPRISE_FOLDER ?? ''
    const [, owner, folder = null] = /^(\d+);(.+)$/s.exec(note) ?? []
    return Number(owner) === pid ? folder : null
  },
  async agentStatus({ pid }, processes) {
    const status = (await processes.environment(pid))?.REPRISE_STATUS ?? ''
    // Windows's statuses are unsigned, and shells print the high ones as negative.
    return /^-?\d+$/.test(status) ? Number(status) >>> 0 : null
  },
}
