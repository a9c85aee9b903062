// Run by resources/host/shell/launch.sh as `shim.cjs PID PROGRAM ARGS…`. It is a bundle of its own
// because the user waits for it before every agent that they type.
import { request } from 'node:http'

/** Long enough for an agent whose hook flags must first be worked out. */
const TIME_LIMIT_MS = 30_000

const [pid, ...argv] = process.argv.slice(2)
const options = {
  method: 'POST',
  headers: { authorization: `Bearer ${process.env.REPRISE_SHELL}`, 'x-reprise-pid': pid },
  timeout: TIME_LIMIT_MS,
  // A connection of its own, never through a proxy from the environment.
  agent: false,
}

const call = request(new URL('launch', process.env.REPRISE_HOOK_URL), options, async (response) => {
  const body = Buffer.concat(await response.toArray()).toString()
  if (response.statusCode !== 200) return
  const attach: { args: string[]; env: Record<string, string> } = JSON.parse(body)
  const lines = [
    ...Object.entries(attach.env).map(([name, value]) => `e${name}=${value}`),
    ...attach.args.toReversed().map((argument) => `a${argument}`),
  ]
  if (!lines.some((line) => line.includes('\n'))) process.stdout.write(`${lines.join('\n')}\n`)
})
call.on('timeout', () => call.destroy())
call.on('error', () => process.exit(1))
call.end(JSON.stringify({ argv, cwd: process.cwd(), env: process.env }))
