// The selftest's folder: the state, settings and variables of its host, and the stand-in agent.
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { ID_PLACE } from '../../agents/custom/definition'
import { cleanEnvironment } from '../../machine/environment/variables'
import type { Environment } from '../../platform/contract/programs'
import { type StatePaths, statePaths } from '../../platform/paths'
import {
  IS_POSIX,
  joinPath,
  pathEntries,
  plainEnvironment,
  programName,
} from '../../platform/programs'
import { bundleDir } from '../support'
import { SCRATCH_VARIABLE, sessionsFolder, transcriptFile } from './stand-in-record'

export const AGENT = 'reprise-stand-in'
/** The stand-in by another name, so that the host does not take it for an agent. */
export const PLAIN_PROGRAM = 'reprise-echo'
export const STAND_IN_BUNDLE = join(bundleDir, 'stand-in.cjs')
/** In ASCII, since it is typed, and a shell with no locale garbles other letters. */
export const INNER_FOLDER = 'inner folder'

const RUNTIME = `${SCRATCH_VARIABLE}_RUNTIME`
const BUNDLE = `${SCRATCH_VARIABLE}_BUNDLE`

/** By their endings. Paths come in variables, since cmd reads a script in the console's code page. */
const STAND_IN_SCRIPTS = {
  '': `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec "$${RUNTIME}" "$${BUNDLE}" "$@"\n`,
  '.cmd': `@setlocal\r\n@set ELECTRON_RUN_AS_NODE=1\r\n@"%${RUNTIME}%" "%${BUNDLE}%" %*\r\n`,
}

const SH_STARTED = `printf -v HISTFILE %s "$${SCRATCH_VARIABLE}/history"
PATH=$PATH:$${SCRATCH_VARIABLE}/bin
: >>"$${SCRATCH_VARIABLE}/shell-ready"
`

/**
 * The shell integration reads one of these after the user's start-up files. Each keeps what is typed
 * out of the user's history, puts the stand-in back on a PATH that was reset, and says so by a file.
 */
const STARTED_SCRIPTS = {
  'started.sh': SH_STARTED,
  'started.fish': `set -g fish_history ''
set -gx PATH $PATH "$${SCRATCH_VARIABLE}/bin"
true >>"$${SCRATCH_VARIABLE}/shell-ready"
`,
  'started.ps1': `if (Get-Module PSReadLine) { Set-PSReadLineOption -HistorySaveStyle SaveNothing }
$env:PATH += ";$env:${SCRATCH_VARIABLE}\\bin"
[IO.File]::WriteAllText("$env:${SCRATCH_VARIABLE}\\shell-ready", '')
`,
}

const SHELLS_WITH_SCRIPT = ['bash', 'zsh', 'fish', ...(IS_POSIX ? [] : ['pwsh', 'powershell'])]
const SHELL_WITHOUT_HISTORY = 'cmd'

export interface Scratch {
  root: string
  /** Has spaces, accents and an apostrophe in its name, and holds `INNER_FOLDER`. */
  project: string
  paths: StatePaths
  /** For the host. */
  env: Environment
  shell: string
  /** False when the shell gets a scratch home. */
  readsUsersFiles: boolean
  /** Made once the user's start-up files have run. Null for a shell that gives no such sign. */
  readyFile: string | null
}

export function makeScratchRoot(): string {
  return realpathSync.native(mkdtempSync(join(tmpdir(), 'reprise-selftest-')))
}

/** The two notes that a host keeps outside its state folder stay in the scratch folder too. */
export function scratchPaths(root: string): StatePaths {
  return {
    ...statePaths({ REPRISE_HOME: join(root, 'state') }),
    unsavedNoteOutside: join(root, 'unsaved'),
    volumeNote: join(root, 'volume'),
  }
}

/** For a shell that cannot be told to keep no history. It then reads none of the user's files. */
function scratchHome(root: string): Environment {
  const names = ['HOME', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_STATE_HOME', 'XDG_CACHE_HOME']
  return Object.fromEntries(names.map((name) => [name, root]))
}

function hostEnvironment(root: string, paths: StatePaths): Environment {
  // Without the variables and shims of the pane that the selftest may have been started in.
  const env = cleanEnvironment(plainEnvironment(process.env))
  const { REPRISE_REMOTE } = process.env
  return {
    ...env,
    ...(REPRISE_REMOTE && { REPRISE_REMOTE }),
    ELECTRON_RUN_AS_NODE: '1',
    REPRISE_HOME: paths.home,
    [SCRATCH_VARIABLE]: root,
    [RUNTIME]: process.execPath,
    [BUNDLE]: STAND_IN_BUNDLE,
    PATH: joinPath([join(root, 'bin'), ...pathEntries(env.PATH)]),
    HISTFILE: join(root, 'history'),
    // The name of fish's history; with none, it keeps no file.
    fish_history: '',
    // A start-up file that attaches to a multiplexer must not find the user's sessions.
    TMUX_TMPDIR: root,
    SCREENDIR: join(root, 'screen'),
    ZELLIJ_SOCKET_DIR: join(root, 'zellij'),
  }
}

export function fillScratch(root: string, shell: string): Scratch {
  const paths = scratchPaths(root)
  const project = join(root, "Zoë's café 日本")
  const bin = join(root, 'bin')
  for (const folder of [paths.home, bin, sessionsFolder(root), join(project, INNER_FOLDER)])
    mkdirSync(folder, { recursive: true, mode: 0o700 })

  for (const name of [AGENT, PLAIN_PROGRAM]) {
    for (const [ending, script] of Object.entries(STAND_IN_SCRIPTS))
      writeFileSync(join(bin, name + ending), script, { mode: 0o700 })
  }
  for (const [name, text] of Object.entries(STARTED_SCRIPTS)) writeFileSync(join(root, name), text)
  const agent = {
    name: 'The stand-in',
    command: [AGENT],
    resume: [AGENT, '--resume', ID_PLACE],
    transcript: transcriptFile(root, ID_PLACE),
  }
  writeFileSync(paths.settingsFile, JSON.stringify({ shell, customAgents: { [AGENT]: agent } }))

  const hasScript = SHELLS_WITH_SCRIPT.includes(programName(shell))
  const readsUsersFiles = hasScript || programName(shell) === SHELL_WITHOUT_HISTORY
  const env = { ...hostEnvironment(root, paths), ...(!readsUsersFiles && scratchHome(root)) }
  return {
    root,
    project,
    paths,
    env,
    shell,
    readsUsersFiles,
    readyFile: hasScript ? join(root, 'shell-ready') : null,
  }
}
