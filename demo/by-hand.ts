// The demo with a user at the keys.
import { join } from 'node:path'
import { messageOf } from '../src/shared/protocol/messages'
import type { Demo } from './demo'
import { THINGS_TO_TRY } from './home'
import { type CutOutcome, listenForCuts } from './power-switch'

const CTRL_C = '\x03'
const CTRL_D = '\x04'

function instructions(demo: Demo, hasWindow: boolean): string {
  const windowKey = '  w            opens the window again; closing it leaves the panes running\n'
  return `
${THINGS_TO_TRY}

Keys in this terminal:
  Enter or p   cuts the power; so do "power-cut" in a pane and "npm run demo -- cut"
${hasWindow ? windowKey : ''}  q or Ctrl+C  quits, and removes the scratch folder

The demo's own command: ${join(demo.scratch.bin, 'reprise')} pane list`
}

function listenForKeys(actions: Record<string, () => unknown>): void {
  if (process.stdin.isTTY) process.stdin.setRawMode(true)
  // A terminal that has closed also sends SIGHUP.
  process.stdin.on('error', () => {})
  // One key to a chunk, so that pasted text and escape sequences do nothing.
  process.stdin.setEncoding('utf8').on('data', (keys: string) => {
    const key = keys.toLowerCase().replace(/\r?\n$/, '') || '\r'
    if (Object.hasOwn(actions, key)) actions[key]?.()
  })
}

interface ByHandOptions {
  hasWindow: boolean
  /** Gives the agents their first turns. */
  prepare(): Promise<void>
  quit(): void
}

/** Returns once the demo is ready; its keys and its socket go on working. */
export async function runByHand(
  demo: Demo,
  { hasWindow, prepare, quit }: ByHandOptions,
): Promise<void> {
  let isReady = false
  const ready = prepare().then(() => {
    isReady = true
    console.log(instructions(demo, hasWindow))
  })
  const cut = async (): Promise<CutOutcome> => {
    if (!isReady) console.log('The power will go once the agents have had their first turns.')
    // A start that failed ends the demo, which then refuses the cut.
    await ready.catch(() => demo.end())
    return demo.cut()
  }
  const openWindow = (): unknown =>
    isReady &&
    hasWindow &&
    demo.reprise.run('open').catch((error) => console.error(messageOf(error)))

  listenForKeys({ '\r': cut, p: cut, w: openWindow, q: quit, [CTRL_C]: quit, [CTRL_D]: quit })
  await Promise.all([ready, listenForCuts(demo.scratch.socket, cut)])
}
