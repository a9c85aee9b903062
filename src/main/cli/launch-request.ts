// Asks the host to register an agent that was typed into a pane.
import { request } from 'node:http'

/** Long enough for an agent whose hook flags must first be worked out. */
const TIME_LIMIT_MS = 30_000

/** What goes before the user's arguments, and into the environment. */
export interface Attachment {
  args: string[]
  env: Record<string, string>
}

/** Null when the program is to run as it was typed. */
export function requestLaunch(pid: number, argv: string[]): Promise<Attachment | null> {
  const { REPRISE_SHELL, REPRISE_HOOK_URL } = process.env
  const options = {
    method: 'POST',
    headers: { authorization: `Bearer ${REPRISE_SHELL}`, 'x-reprise-pid': pid },
    timeout: TIME_LIMIT_MS,
    // A connection of its own, never through a proxy from the environment.
    agent: false,
  }
  return new Promise((resolve) => {
    const call = request(new URL('launch', REPRISE_HOOK_URL), options, async (response) => {
      const body = Buffer.concat(await response.toArray()).toString()
      resolve(response.statusCode === 200 ? JSON.parse(body) : null)
    })
    call.on('timeout', () => call.destroy())
    call.on('error', () => resolve(null))
    call.end(JSON.stringify({ argv, cwd: process.cwd(), env: process.env }))
  })
}

/** As launch.sh reads it. */
export function replyForSh(attach: Attachment): string {
  const lines = [
    ...Object.entries(attach.env).map(([name, value]) => `e${name}=${value}`),
    ...attach.args.toReversed().map((argument) => `a${argument}`),
  ]
  return lines.some((line) => line.includes('\n')) ? '' : `${lines.join('\n')}\n`
}
