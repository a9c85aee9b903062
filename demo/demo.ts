// One running demo: its start, its power cuts and its end.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { messageOf } from '../src/shared/protocol/messages'
import { furnishHome } from './home'
import { type AgentPane, awaitRestore, openPanes, takeFirstTurns } from './panes'
import type { CutOutcome } from './power-switch'
import { Reprise } from './reprise'
import { makeScratch, powerOff } from './scratch'
import type { Tools } from './tools'

export class Demo {
  readonly scratch = makeScratch()
  /** Outside the terminal's process group, so that no Ctrl+C or hang-up interrupts the sweep. */
  private readonly sweeper = spawn(
    process.execPath,
    [fileURLToPath(new URL('sweeper.mjs', import.meta.url))],
    { detached: true, stdio: ['pipe', 'ignore', 'inherit'] },
  )
  private readonly swept = once(this.sweeper, 'exit')
  private env: Record<string, string> = {}
  /** Aborted when the power goes. */
  private boot = new AbortController()
  private lastCut: Promise<unknown> = Promise.resolve()
  private hasEnded = false

  constructor(private readonly tools: Tools) {
    this.sweeper.stdin.write(this.scratch.root)
  }

  /** Serves until the next cut. */
  get reprise(): Reprise {
    return new Reprise(this.scratch, this.tools, this.env, this.boot.signal)
  }

  /** Starts Reprise on a new home, and opens the panes. */
  async start(modelUrl: string): Promise<AgentPane[]> {
    this.env = furnishHome(this.scratch, this.tools, modelUrl)
    const { reprise } = this
    await reprise.run('hooks', 'install', 'hermes')
    await reprise.start(noteQuit)
    const panes = await openPanes(reprise)
    await takeFirstTurns(reprise, panes)
    return panes
  }

  /** Cuts the power, also under a restore that is still going on, and starts Reprise again. */
  cut(): Promise<CutOutcome> {
    if (this.hasEnded)
      return Promise.resolve({ allCameBack: false, summary: 'The demo has ended.' })
    this.boot.abort()
    this.boot = new AbortController()
    const { reprise } = this
    const { signal } = this.boot
    const outcome = this.lastCut.then(async (): Promise<CutOutcome> => {
      try {
        signal.throwIfAborted()
        const killed = await powerOff(this.scratch)
        if (killed > 0) {
          console.log(`\nPower cut: ${killed} processes got SIGKILL, with no chance to save.
(A real cut would also drop writes that are not yet synced to the disk. This one does not.)`)
        }
        console.log('Starting Reprise again…')
        await reprise.start(noteQuit)
        const restored = await awaitRestore(reprise)
        console.log(restored.summary)
        return restored
      } catch (error) {
        if (signal.aborted) return { allCameBack: false, summary: 'The restore was interrupted.' }
        console.error(messageOf(error))
        return { allCameBack: false, summary: messageOf(error) }
      }
    })
    this.lastCut = outcome
    return outcome
  }

  /** Ends every process of the demo, and removes its folder. @returns whether that worked */
  async end(): Promise<boolean> {
    this.hasEnded = true
    this.boot.abort()
    // A cut that has frozen processes must get to kill them.
    await this.lastCut
    this.sweeper.stdin.end()
    const [status] = await this.swept
    return status === 0
  }
}

function noteQuit(): void {
  console.log('\nReprise has quit. Enter starts it again, and q ends the demo.')
}
