// Restoring twelve real agents, beside a script that starts the same commands all at once.
import { rmSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import headless from '@xterm/headless'
import { spawn } from 'node-pty'
import { READY_TEXT } from '../e2e/support/machine'
import { test } from '../e2e/support/reprise'
import { interleaved, reportRatio, timed } from './support/figures'

const AGENTS = ['hermes', 'claude', 'codex'].flatMap((agent) => Array<string>(4).fill(agent))
const SIZE = { cols: 120, rows: 40 }

interface Screen {
  agent: string
  word: string
  read(): Promise<string> | string
}

/** Usable: it shows its earlier turn, and its prompt. */
async function untilUsable(screens: Screen[]): Promise<void> {
  for (const { agent, word, read } of screens) {
    const isUsable = (text: string) => text.includes(word) && text.includes(READY_TEXT[agent])
    while (!isUsable(await read())) await delay(100)
  }
}

test('restoring twelve agents', async ({ machine, reprise }) => {
  await reprise.start()
  await reprise.json('hooks', 'install', 'hermes')
  const panes: { id: string; agent: string; word: string; argv: string[] }[] = []
  for (const agent of AGENTS) {
    const id = await reprise.open(undefined, { agent, size: SIZE })
    const word = `word${panes.length}x`
    await reprise.remember(id, word)
    panes.push({ id, agent, word, argv: (await reprise.readiness(id))?.argv ?? [] })
    await reprise.call('pane.sleep', { pane: id })
  }
  for (const { id } of panes) await reprise.call('pane.retry', { pane: id })
  for (const { id } of panes) await reprise.untilReady(id)
  await reprise.powerOff()

  const thenPowerOff = (job: () => Promise<void>) => async () => {
    // A saved screen would look usable at once.
    rmSync(reprise.paths.scrollback, { recursive: true, force: true })
    const took = await timed(job)
    await delay(1000)
    await reprise.powerOff()
    return took / 1000
  }
  const restore = async () => {
    await reprise.start()
    await untilUsable(panes.map((pane) => ({ ...pane, read: () => reprise.read(pane.id) })))
  }
  const script = () =>
    untilUsable(
      panes.map(({ argv: [program, ...args], ...pane }) => {
        const pty = spawn(program, args, { ...SIZE, cwd: machine.project, env: machine.env })
        // Agents wait for answers to their queries.
        const terminal = new headless.Terminal({ ...SIZE, allowProposedApi: true })
        pty.onData((text) => terminal.write(text))
        terminal.onData((reply) => pty.write(reply))
        const read = () => {
          const { active } = terminal.buffer
          const line = (_: unknown, row: number) => active.getLine(row)?.translateToString()
          return Array.from({ length: active.length }, line).join('\n')
        }
        return { ...pane, read }
      }),
    )
  const [ours, scripted] = await interleaved(thenPowerOff(restore), thenPowerOff(script))
  reportRatio('until twelve agents are usable, against a script', ours, scripted, 's')
})
