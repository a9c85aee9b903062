// The hook forwarder, shims and shell integration, copied to the state folder, and how a shell is
// made to load them without any change to the user's own files.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { delimiter, dirname, join, relative } from 'node:path'
import { programNamesOf } from '../../agents/command-line'
import type {
  AgentDescriptor,
  AttachRequest,
  Environment,
  Invocation,
} from '../../agents/descriptor'
import { makeSharedFolder } from '../../agents/kit/container'
import { allAgents } from '../../agents/lookup'
import { makePrivateFolder, writePrivateFile } from '../../base/files'
import {
  commandScript,
  FORWARD_IN_CONTAINER,
  findProgram,
  forwardCommand,
  hookVariables,
  joinPath,
  pathEntries,
  programName,
  quoteForSh,
  SHELLS_LOG_IN,
  shellRules,
} from '../../platform/programs'
import { SHIMS_FOLDER, withoutShims } from '../environment/variables'

/** Run at the first prompt of a bash that was given no `--rcfile`. */
const BASH_START =
  '{ . "$REPRISE_INTEGRATION/shell/integration.bash"; __reprise_prompt_begin 0 ""; ' +
  'eval "$__reprise_prompt_hook"; } >/dev/null 2>&1'

function programs(): string[] {
  return allAgents()
    .flatMap(programNamesOf)
    .filter((name) => /^\w[\w.+-]*$/.test(name))
}

/** Pairs of a name that other programs have too, and the agent's own name. */
function sharedNames(): [string, string][] {
  return allAgents().flatMap(({ sharedName, defaultCommand }): [string, string][] =>
    sharedName ? [[sharedName, defaultCommand[0]]] : [],
  )
}

export class Integration {
  readonly resources: string
  private readonly shims: string
  private readonly shimmed = new Set<string>()
  /** The files in `folder`, by path. */
  private readonly written = new Map<string, { content: string | Buffer; mode?: number }>()

  constructor(
    private readonly folder: string,
    private readonly bundleDir: string,
  ) {
    this.resources = join(bundleDir, 'resources')
    this.shims = join(folder, SHIMS_FOLDER)
  }

  /** @returns whether this is the first time, when no agent has a shim yet */
  install(): boolean {
    const isFirst = !existsSync(this.shims)
    makePrivateFolder(this.shims)
    for (const part of ['hooks', 'shell']) {
      for (const [path, content] of this.resourcesIn(part))
        this.written.set(join(this.folder, path), { content })
    }
    const [file, script] = commandScript(join(this.bundleDir, 'reprise.cjs'))
    this.written.set(join(this.folder, 'bin', file), { content: script, mode: 0o700 })
    // The shell integration puts such a folder on PATH only while the name leads to the agent.
    for (const [name] of sharedNames()) {
      const path = join(this.folder, 'shared-names', name, SHIMS_FOLDER, name)
      this.written.set(path, { content: this.shimFor(name), mode: 0o700 })
    }
    const shim = readFileSync(join(this.bundleDir, shellRules.shimClient))
    this.written.set(join(this.folder, 'shim.cjs'), { content: shim })
    for (const [path, { content, mode }] of this.written) writePrivateFile(path, content, mode)
    return isFirst
  }

  /** Only agents that exist get a shim, so that `command -v` keeps telling the truth. */
  shimAgentsOn(path: string | undefined): void {
    const env = { PATH: joinPath(withoutShims(path)) }
    for (const program of programs()) {
      if (this.shimmed.has(program) || !findProgram(program, env, '/')) continue
      try {
        this.writeShim(join(this.shims, program), this.shimFor(program))
        for (const { path, source } of shellRules.otherShims(program))
          this.writeShim(join(this.folder, path), readFileSync(join(this.resources, source)))
        this.shimmed.add(program)
      } catch {
        // On a full disk the agent runs unprotected, and its pane says so.
      }
    }
  }

  /** Where an agent's hooks go, and the variables by which they find the host. */
  hookPlaces(
    agent: AgentDescriptor,
    { container, env }: Invocation,
  ): Omit<AttachRequest, keyof Invocation> & { variables: Environment } {
    const { resources } = this
    if (container) {
      const hooks = makeSharedFolder(container, 'hooks')
      for (const [path, content] of this.resourcesIn('hooks'))
        writePrivateFile(join(dirname(hooks), path), content)
      const variables = {
        REPRISE_FORWARD: hooks,
        REPRISE_SPOOL: makeSharedFolder(container, 'spool'),
      }
      const folder = makeSharedFolder(container, 'agents', agent.id)
      return { folder, forwardCommand: FORWARD_IN_CONTAINER, resources, variables }
    }
    this.mend()
    const hooks = join(this.folder, 'hooks')
    const PATH = joinPath([...pathEntries(env.PATH), join(this.folder, 'bin')])
    const variables = {
      ...hookVariables(hooks, this.bundleDir),
      ...(agent.reportsByCommand && { PATH }),
    }
    return {
      folder: join(this.folder, 'agents', agent.id),
      forwardCommand: forwardCommand(hooks),
      resources,
      variables,
    }
  }

  /** For a shell, or any other program that might start an agent by name. */
  withShims(env: Environment): Environment {
    this.mend()
    return {
      ...env,
      PATH: joinPath([...(shellRules.shimsExec ? [this.shims] : []), ...withoutShims(env.PATH)]),
      REPRISE_INTEGRATION: this.folder,
      REPRISE_RUNTIME: process.execPath,
      REPRISE_AGENTS: programs().join(' '),
      REPRISE_SHARED_NAMES: sharedNames()
        .map((pair) => pair.join('='))
        .join(' '),
    }
  }

  shellCommand(shell: string, base: Environment): { args: string[]; env: Environment } {
    const name = programName(shell)
    const folder = join(this.folder, 'shell')
    const loginArgs = SHELLS_LOG_IN ? ['-l'] : []
    const env = this.withShims(base)
    const own = shellRules.prepare(shell, env, this.folder)
    if (own) return own
    const isIntegrated = ['bash', 'zsh', 'fish'].includes(name)
    if (!isIntegrated || !existsSync(join(folder, 'bashrc'))) return { args: loginArgs, env }

    // Each of the three is prepared for, since a start-up file may end by exec-ing another.
    const dataDirs = base.XDG_DATA_DIRS || '/usr/local/share:/usr/share'
    const inheritedPrompt = base.PROMPT_COMMAND ? `\n${base.PROMPT_COMMAND}` : ''
    const prepared: Environment = {
      ...env,
      ZDOTDIR: join(folder, 'zsh'),
      REPRISE_ZDOTDIR: base.ZDOTDIR ?? '',
      XDG_DATA_DIRS: `${folder}${delimiter}${dataDirs}`,
      PROMPT_COMMAND: `eval "\${__reprise_seeded-\${REPRISE_BASH_START-}}"${inheritedPrompt}`,
      REPRISE_BASH_START: BASH_START,
    }
    if (name !== 'bash') return { args: loginArgs, env: prepared }
    // A login bash ignores --rcfile, so that file reads the profile itself.
    const login: Environment = SHELLS_LOG_IN ? { REPRISE_LOGIN: '1' } : {}
    return { args: ['--rcfile', join(folder, 'bashrc')], env: { ...prepared, ...login } }
  }

  private writeShim(path: string, content: string | Buffer): void {
    writePrivateFile(path, content, 0o700)
    this.written.set(path, { content, mode: 0o700 })
  }

  private shimFor(program: string): string {
    const launcher = quoteForSh(`${this.folder}/shell/launch.sh`)
    return `#!/bin/sh\nset -- ${program} "$@"\n. ${launcher}\n`
  }

  /** Writes again what has been emptied or removed since `install`, which compared every byte. */
  private mend(): void {
    for (const [path, { content, mode }] of this.written) {
      try {
        const size = statSync(path, { throwIfNoEntry: false })?.size
        if (size !== Buffer.byteLength(content)) writePrivateFile(path, content, mode)
      } catch {
        // On a full disk the agent runs unprotected, and its pane says so.
      }
    }
  }

  /** Each file's content, by its path in `resources`. */
  private resourcesIn(part: string): [string, Buffer][] {
    return readdirSync(join(this.resources, part), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .map((file) => [relative(this.resources, file), readFileSync(file)])
  }
}
