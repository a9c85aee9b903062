// `reprise events`, running beside a test.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { expect, type Reprise } from './reprise'

/** Settles once the command is listening. It ends with the test's machine. */
export async function readEvents(reprise: Reprise) {
  const [program = '', ...words] = reprise.command
  const child = spawn(program, [...words, 'events'], { env: reprise.env })
  const ended = Promise.all([once(child, 'exit'), text(child.stderr)])
  const events: Record<string, unknown>[] = []
  createInterface(child.stdout).on('line', (line) => events.push(JSON.parse(line)))
  const makeNews = async (): Promise<void> => {
    await reprise.call('pane.close', { pane: await reprise.open(['cat']) })
  }
  await expect.poll(() => makeNews().then(() => events.length)).toBeGreaterThan(0)
  return {
    of: (...types: string[]) => events.filter(({ type }) => types.includes(type as string)),
    /** As `head` does. @returns how the command took it */
    async closePipe() {
      child.stdout.destroy()
      await makeNews()
      const [[status], stderr] = await ended
      return { status, stderr }
    },
  }
}
