// What a check of the contract suite works with: a scratch folder, and real processes of its own.
import { ok } from 'node:assert/strict'
import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pollUntil } from '../../base/async'
import type { Platform } from './platform'
import type { EndingTerminal, ProcessInfo } from './processes'
import type { PtyRequest } from './pty'

const LIMIT_MS = 60_000
/** `note` leaves a file for the check to wait on. A script that nothing ends leaves by itself. */
const PRELUDE = `const fs = require('node:fs')
const note = (name, text = '') => {
  fs.writeFileSync(__dirname + '/draft-' + name, String(text))
  fs.renameSync(__dirname + '/draft-' + name, __dirname + '/note-' + name)
}
setTimeout(() => process.exit(99), ${3 * LIMIT_MS})
`

export async function until(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  ok(await pollUntil(holds, LIMIT_MS), `Timed out waiting until ${what}.`)
}

export interface InTerminal {
  process: ProcessInfo
  terminal: EndingTerminal
  output(): string
  exited: Promise<Parameters<PtyRequest['onExit']>[0]>
}

export class Workbench {
  readonly folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'rp é ü-')))
  private readonly started: ProcessInfo[] = []
  private readonly terminals: EndingTerminal[] = []
  private scripts = 0

  constructor(readonly platform: Platform) {}

  script(code: string): string {
    const file = join(this.folder, `script ${++this.scripts}.cjs`)
    writeFileSync(file, PRELUDE + code)
    return file
  }

  async noted(name: string): Promise<string> {
    const file = join(this.folder, `note-${name}`)
    await until(`the script notes "${name}"`, () => existsSync(file))
    return readFileSync(file, 'utf8')
  }

  look(pid: number): Promise<ProcessInfo | null> {
    return this.platform.processes.snapshot().get(pid)
  }

  /** The process that has noted its pid under this name. It is ended with the workbench. */
  async processNoted(name: string): Promise<ProcessInfo> {
    const entry = await this.look(Number(await this.noted(name)))
    ok(entry, `The process "${name}" is not in the table.`)
    this.started.push(entry)
    return entry
  }

  untilGone({ pid, started }: ProcessInfo): Promise<void> {
    return until(`process ${pid} has gone`, async () => (await this.look(pid))?.started !== started)
  }

  async start(args: string[] = [], env = {}): Promise<[ProcessInfo, ChildProcess]> {
    const name = `child-${this.scripts}`
    const child = spawn(process.execPath, [this.script(`note('${name}', process.pid)`), ...args], {
      cwd: this.folder,
      env: { ...process.env, ...env },
      stdio: 'ignore',
      windowsHide: true,
    })
    await once(child, 'spawn')
    return [await this.processNoted(name), child]
  }

  async startInTerminal(code: string): Promise<InTerminal> {
    const name = `terminal-${this.scripts}`
    const chunks: Uint8Array[] = []
    const exit = Promise.withResolvers<Awaited<InTerminal['exited']>>()
    const pty = this.platform.openPty({
      file: process.execPath,
      args: [this.script(`${code}\nnote('${name}', process.pid)`)],
      ...{ cwd: this.folder, env: process.env as Record<string, string>, cols: 80, rows: 24 },
      onData: (data) => chunks.push(Uint8Array.from(data)),
      onExit: exit.resolve,
    })
    const terminal = { type: (keys: string) => pty.write(Buffer.from(keys)), hangUp: pty.hangUp }
    this.terminals.push(terminal)
    const [pid, own] = await Promise.all([pty.pid, this.processNoted(name)])
    ok(pid === own.pid, `The PTY gave pid ${pid} for process ${own.pid}.`)
    const output = (): string => Buffer.concat(chunks).toString()
    return { process: own, terminal, output, exited: exit.promise }
  }

  async dispose(): Promise<void> {
    await this.platform.control.kill(this.started)
    for (const terminal of this.terminals) terminal.hangUp()
    for (const entry of this.started) await this.untilGone(entry)
    // Windows lets go of a process's folder a moment after the process.
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 })
  }
}
