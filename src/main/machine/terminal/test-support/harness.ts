import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import { Terminal } from '@xterm/headless'
import { expect, onTestFinished, vi } from 'vitest'
import type { TerminalMessage } from '../../../../shared/protocol/messages'
import { capCounts } from '../../../../shared/terminal/huge-counts'
import { SHARED_TERMINAL_OPTIONS } from '../../../../shared/terminal/options'
import { silenceQueries } from '../../../../shared/terminal/silence-queries'
import { createViewerFeed } from '../../../../shared/terminal/viewer-feed'
import type { PaneTerminal, TerminalOptions, TerminalProcess } from '../contract'
import { plainText } from '../mirror/text'
import { createTerminals } from '../terminals'
import { stateOf } from './terminal-state'

const SCROLLBACK = 1000

/** The built worker, which also obeys a channel: it can be made to crash or to stand still. */
const workerWithFaults = (channel: string) => `
  new BroadcastChannel(${JSON.stringify(channel)}).onmessage = ({ data }) => {
    Atomics.store(data, 0, 1)
    Atomics.wait(data, 0, 1)
    if (data[0] === 3) throw new Error('a test crashed it')
  }
  require(${JSON.stringify(resolve('out/host/mirror-worker.cjs'))})`

export const until = (check: () => unknown) => vi.waitFor(check, { timeout: 20_000, interval: 5 })

export const untilText = (pane: PaneTerminal, text: string) =>
  until(async () => expect(await pane.read()).toContain(text))

export function startTerminals() {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-terminal-'))
  const workerFile = join(folder, 'worker.cjs')
  writeFileSync(workerFile, workerWithFaults(folder))
  const faults = new BroadcastChannel(folder)
  const logged: string[] = []
  const terminals = createTerminals({ workerFile, log: (message) => logged.push(message) })
  onTestFinished(async () => {
    await terminals.dispose()
    faults.close()
    rmSync(folder, { recursive: true })
  })

  function createPane(options: Partial<TerminalOptions> = {}) {
    const heard = { output: 0, keys: [] as string[], reports: [] as string[] }
    const pane = terminals.create({
      size: { cols: 80, rows: 24 },
      scrollback: SCROLLBACK,
      events: {
        output: () => heard.output++,
        keys: (data) => heard.keys.push(Buffer.from(data).toString()),
        title: (text) => heard.reports.push(`title ${text}`),
        programState: (text) => heard.reports.push(`state ${text}`),
        notice: (text) => heard.reports.push(`notice ${text}`),
        shellReport: (text) => heard.reports.push(`shell ${text}`),
      },
      ...options,
    })
    const sh = (script: string, ...args: string[]): TerminalProcess =>
      pane.spawn({
        file: '/bin/sh',
        args: ['-c', script, 'sh', ...args],
        cwd: folder,
        env: { PATH: '/usr/bin:/bin' },
      })
    return { pane, heard, sh }
  }

  /** Resolves once the worker stands still. It must have started. */
  async function stallWorker() {
    const gate = new Int32Array(new SharedArrayBuffer(4))
    const open = (value: number) => {
      Atomics.compareExchange(gate, 0, 1, value)
      Atomics.notify(gate, 0)
    }
    faults.postMessage(gate)
    await until(() => expect(Atomics.load(gate, 0)).toBe(1))
    onTestFinished(() => open(2))
    return { release: () => open(2), crash: () => open(3) }
  }

  return { terminals, folder, logged, createPane, stallWorker }
}

export function createViewerTerminal(scrollback = SCROLLBACK) {
  const terminal = new Terminal({ ...SHARED_TERMINAL_OPTIONS, scrollback, logLevel: 'off' })
  terminal.loadAddon(new Unicode11Addon())
  terminal.unicode.activeVersion = '11'
  silenceQueries(terminal)
  capCounts(terminal)
  return terminal
}

/** A viewer wired as a window wires one. Its acknowledgements can be withheld. */
export function watch(pane: PaneTerminal) {
  const terminal = createViewerTerminal()
  const received: TerminalMessage[] = []
  let withheld: number | undefined
  let hasScreen = false
  const feed = createViewerFeed(terminal, (bytes) => {
    hasScreen = true
    if (withheld === undefined) viewer.ack(bytes)
    else withheld += bytes
  })
  const viewer = pane.attach((message) => {
    received.push(message)
    feed(message)
  })
  terminal.onData((text) => viewer.input(Buffer.from(text)))
  return {
    ...viewer,
    terminal,
    received,
    ready: () => until(() => expect(hasScreen).toBe(true)),
    text: () => plainText(terminal),
    withholdAcks() {
      withheld = 0
    },
    resumeAcks() {
      const bytes = withheld ?? 0
      withheld = undefined
      viewer.ack(bytes)
    },
  }
}

/** Waits until a viewer has the mirror's text, and the full state that a new viewer gets. */
export async function untilInStep(pane: PaneTerminal, viewer: ReturnType<typeof watch>) {
  await until(async () => expect(viewer.text()).toBe(await pane.read()))
  const fresh = watch(pane)
  await fresh.ready()
  await until(() => expect(stateOf(viewer.terminal)).toEqual(stateOf(fresh.terminal)))
  fresh.detach()
}
