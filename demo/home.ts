// Fills the scratch folder: the environment, the programs on PATH, the agents' config, the project.
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { quote } from 'shell-quote'
import { AGENTS } from './agents'
import { SCRIPTED_PROMPTS } from './answers'
import { makeProject } from './project'
import type { Scratch } from './scratch'
import type { Tools } from './tools'

type Environment = Record<string, string>

const SYSTEM_PATH = '/usr/bin:/bin:/usr/sbin:/sbin'
const BASHRC = String.raw`PS1='\[\e[34m\]\w\[\e[0m\] $ '`

export const THINGS_TO_TRY = [
  'Type any of these to an agent:',
  ...SCRIPTED_PROMPTS.map(({ prompt, effect }) => `  ${prompt.padEnd(16)}${effect}`),
  `  ${'anything else'.padEnd(16)}says what the model received`,
].join('\n')

const PANE_HELP = `The agents are real. Their model is a mock.

${THINGS_TO_TRY}

Then type power-cut here, and once all is back,
ask an agent what it remembers.`

/** The only part of the user's environment that the demo takes: the way to their display. */
function displayVariables(): Environment {
  const { DISPLAY, XAUTHORITY, WAYLAND_DISPLAY, XDG_RUNTIME_DIR, XDG_SESSION_TYPE } = process.env
  // X11 and Wayland would look for these under HOME and XDG_RUNTIME_DIR, which the demo moves.
  const authority = XAUTHORITY ?? join(homedir(), '.Xauthority')
  return {
    ...(DISPLAY && { DISPLAY }),
    ...(DISPLAY && existsSync(authority) && { XAUTHORITY: authority }),
    ...(WAYLAND_DISPLAY && { WAYLAND_DISPLAY: resolve(XDG_RUNTIME_DIR ?? '/', WAYLAND_DISPLAY) }),
    ...(XDG_SESSION_TYPE && { XDG_SESSION_TYPE }),
  }
}

function makeFolders({ root, home, state }: Scratch): Environment {
  const folders = {
    HOME: home,
    REPRISE_HOME: state,
    TMPDIR: join(root, 'tmp'),
    CLAUDE_CODE_TMPDIR: join(root, 'tmp'),
    XDG_RUNTIME_DIR: join(root, 'run'),
    XDG_CONFIG_HOME: join(home, '.config'),
    XDG_CACHE_HOME: join(home, '.cache'),
    XDG_DATA_HOME: join(home, '.local', 'share'),
    XDG_STATE_HOME: join(home, '.local', 'state'),
  }
  for (const folder of Object.values(folders)) mkdirSync(folder, { recursive: true, mode: 0o700 })
  return folders
}

/**
 * Not every call home has a switch. The mock serves no tunnels, so as the agents' proxy it stops
 * the rest, such as Hermes's look for an update.
 */
function offlineVariables(modelUrl: string): Environment {
  return {
    HTTPS_PROXY: modelUrl,
    NO_PROXY: '127.0.0.1,localhost',
    // Git over ssh would ignore the proxy, and read the real user's keys.
    GIT_ALLOW_PROTOCOL: 'file',
    DO_NOT_TRACK: '1',
    NO_UPDATE_NOTIFIER: '1',
  }
}

const assignments = (env: Environment): string =>
  Object.entries(env)
    .map(([name, value]) => `${name}=${quote([value])}`)
    .join(' ')

function fillBin({ root, bin, home }: Scratch, tools: Tools, env: Environment): void {
  mkdirSync(bin)
  for (const [name, path] of Object.entries(tools.programs)) symlinkSync(path, join(bin, name))
  const script = (name: string, body: string): void =>
    writeFileSync(join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 })
  const { node } = tools.programs
  const reprise = quote([node, join(tools.checkout, 'bin', 'reprise.mjs')])
  const powerCut = fileURLToPath(new URL('power-cut.mjs', import.meta.url))

  // Called from outside the demo, `reprise` swaps the caller's environment for the demo's.
  const enterDemo = `[ "$HOME" = ${quote([home])} ] || exec env -i REPRISE_NO_SANDBOX="$REPRISE_NO_SANDBOX" ${assignments(env)} ${reprise} "$@"`
  script('reprise', `${enterDemo}\nexec ${reprise} "$@"`)
  // In the background, or the restored pane would offer to run the cut again.
  script('power-cut', `${quote([node, powerCut, root])} &`)
  script('demo-help', `cat <<'END'\n${PANE_HELP}\nEND`)
}

/** @returns the whole environment of everything that runs in the demo */
export function furnishHome(scratch: Scratch, tools: Tools, modelUrl: string): Environment {
  const { home, bin, project, state } = scratch
  const folders = makeFolders(scratch)
  const ofLogin: Environment = { PATH: `${bin}:${SYSTEM_PATH}`, ...offlineVariables(modelUrl) }
  for (const { driver, configure } of AGENTS) {
    Object.assign(ofLogin, driver.setUp({ home, modelUrl }))
    driver.trust?.(home, project)
    configure(home)
  }
  // A restore takes keys from a new login, and Debian's /etc/profile resets PATH.
  writeFileSync(join(home, '.profile'), `export ${assignments(ofLogin)}\n. ~/.bashrc\n`)
  writeFileSync(join(home, '.bashrc'), `${BASHRC}\n`)
  // Ubuntu's bash would greet each pane with a hint about sudo.
  writeFileSync(join(home, '.hushlogin'), '')

  // The agents' own colours are made for a dark terminal.
  writeFileSync(join(state, 'settings.json'), JSON.stringify({ version: 1, theme: 'dark' }))

  const env = {
    ...folders,
    ...ofLogin,
    ...(tools.electron && displayVariables()),
    SHELL: tools.programs.bash,
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    TERM: 'xterm-256color',
  }
  fillBin(scratch, tools, env)
  makeProject(project, env)
  return env
}
