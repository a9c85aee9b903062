// The hook forwarder, shims and shell integration, copied to the state folder, and how a shell is
// made to load them without any change to the user's own files.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { delimiter, join, relative } from 'node:path'
import type { Environment } from '../../agents/descriptor'
import { AGENTS } from '../../agents/registry'
import { makePrivateFolder, writePrivateFile } from '../../files/files'
import {
  findProgram,
  forwardCommand,
  IS_POSIX,
  joinPath,
  programName,
  quoteForSh,
  SHELLS_LOG_IN,
} from '../../platform/programs'
import { SHIMS_FOLDER, withoutShims } from '../environment/variables'

const PROGRAMS = Object.values(AGENTS).flatMap(({ defaultCommand, aliases = [] }) => [
  defaultCommand[0],
  ...aliases,
])

export class Integration {
  readonly resources: string
  readonly forwardCommand: string
  readonly hooksFolder: string
  private readonly shims: string
  private readonly shimmed = new Set<string>()

  constructor(
    private readonly folder: string,
    private readonly bundleDir: string,
  ) {
    this.resources = join(bundleDir, 'resources')
    this.hooksFolder = join(folder, 'hooks')
    this.forwardCommand = forwardCommand(this.hooksFolder)
    this.shims = join(folder, SHIMS_FOLDER)
  }

  /** @returns whether this is the first time, when no agent has a shim yet */
  install(): boolean {
    const isFirst = !existsSync(this.shims)
    makePrivateFolder(this.shims)
    for (const part of ['hooks', 'shell']) {
      const source = join(this.resources, part)
      for (const entry of readdirSync(source, { recursive: true, withFileTypes: true })) {
        if (!entry.isFile()) continue
        const file = join(entry.parentPath, entry.name)
        writePrivateFile(join(this.folder, relative(this.resources, file)), readFileSync(file))
      }
    }
    writePrivateFile(join(this.folder, 'shim.cjs'), readFileSync(join(this.bundleDir, 'shim.cjs')))
    return isFirst
  }

  /** Only agents that exist get a shim, so that `command -v` keeps telling the truth. */
  shimAgentsOn(path: string | undefined): void {
    if (!IS_POSIX) return
    const env = { PATH: joinPath(withoutShims(path)) }
    for (const program of PROGRAMS) {
      if (this.shimmed.has(program) || !findProgram(program, env, '/')) continue
      const launcher = quoteForSh(join(this.folder, 'shell', 'launch.sh'))
      const script = `#!/bin/sh\nset -- ${program} "$@"\n. ${launcher}\n`
      try {
        writePrivateFile(join(this.shims, program), script, 0o700)
        this.shimmed.add(program)
      } catch {
        // On a full disk the agent runs unprotected, and its pane says so.
      }
    }
  }

  agentFolder(agent: string): string {
    return join(this.folder, 'agents', agent)
  }

  /** For a shell, or any other program that might start an agent by name. */
  withShims(env: Environment): Environment {
    if (!IS_POSIX) return env
    return {
      ...env,
      PATH: joinPath([this.shims, ...withoutShims(env.PATH)]),
      REPRISE_INTEGRATION: this.folder,
      REPRISE_RUNTIME: process.execPath,
      REPRISE_AGENTS: PROGRAMS.join(' '),
    }
  }

  shellCommand(shell: string, base: Environment): { args: string[]; env: Environment } {
    const name = programName(shell)
    const folder = join(this.folder, 'shell')
    const loginArgs = SHELLS_LOG_IN ? ['-l'] : []
    const env = this.withShims(base)
    const isIntegrated = IS_POSIX && ['bash', 'zsh', 'fish'].includes(name)
    if (!isIntegrated || !existsSync(join(folder, 'bashrc'))) return { args: loginArgs, env }

    // Each of the three is prepared for, since a start-up file may end by exec-ing another.
    const dataDirs = base.XDG_DATA_DIRS || '/usr/local/share:/usr/share'
    const inheritedPrompt = base.PROMPT_COMMAND ? `\n${base.PROMPT_COMMAND}` : ''
    const prepared: Environment = {
      ...env,
      ZDOTDIR: join(folder, 'zsh'),
      REPRISE_ZDOTDIR: base.ZDOTDIR ?? '',
      XDG_DATA_DIRS: `${folder}${delimiter}${dataDirs}`,
      PROMPT_COMMAND: `eval "\${__reprise_hook-\${REPRISE_BASH_START-}}"${inheritedPrompt}`,
      REPRISE_BASH_START: '. "$REPRISE_INTEGRATION/shell/integration.bash"; eval "$__reprise_hook"',
    }
    if (name !== 'bash') return { args: loginArgs, env: prepared }
    // A login bash ignores --rcfile, so that file reads the profile itself.
    const login: Environment = SHELLS_LOG_IN ? { REPRISE_LOGIN: '1' } : {}
    return { args: ['--rcfile', join(folder, 'bashrc')], env: { ...prepared, ...login } }
  }
}
