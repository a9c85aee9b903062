// Lets another process cut a demo's power, through a socket in the demo's scratch folder.
import { once } from 'node:events'
import { lstatSync, readdirSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { SCRATCH_PREFIX, scratchAt } from './scratch'

export interface CutOutcome {
  allCameBack: boolean
  /** For the user. */
  summary: string
}

/** A connection that sends anything asks for a cut, and gets the outcome as JSON. */
export async function listenForCuts(path: string, cut: () => Promise<CutOutcome>): Promise<void> {
  const server = createServer((socket) => {
    // A request from a pane dies in the cut.
    socket.on('error', () => {})
    socket.once('data', async () => socket.end(JSON.stringify(await cut())))
  })
  await once(server.listen(path), 'listening')
}

async function isRunning(root: string): Promise<boolean> {
  if (lstatSync(root, { throwIfNoEntry: false })?.uid !== process.getuid?.()) return false
  const socket = connect(scratchAt(root).socket)
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy())
}

async function findDemo(named: string | undefined): Promise<string> {
  const candidates = named
    ? [named]
    : readdirSync(tmpdir())
        .filter((name) => name.startsWith(SCRATCH_PREFIX))
        .map((name) => join(tmpdir(), name))
  const running = await Promise.all(candidates.map(isRunning))
  const [first, ...others] = candidates.filter((_, index) => running[index])
  if (!first) throw new Error(`No demo is running${named ? ` in ${named}` : ''}.`)
  if (others.length === 0) return first
  const commands = [first, ...others].map((root) => `  npm run demo -- cut ${root}`)
  throw new Error(['Several demos are running. Choose:', ...commands].join('\n'))
}

/** @param root the demo's scratch folder; may be left out while only one demo runs */
export async function requestCut(root: string | undefined): Promise<CutOutcome> {
  const socket = connect(scratchAt(await findDemo(root)).socket)
  socket.write('cut')
  const answer = await text(socket)
  if (!answer) throw new Error('The demo ended before everything was back.')
  return JSON.parse(answer)
}
