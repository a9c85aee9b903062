// Some things Codex does only through `codex app-server`, which speaks JSON-RPC on its stdio.
import * as z from 'zod'
import type { Invocation } from '../descriptor'
import { parseJson } from '../kit/files'
import { lastWords, runProgram } from '../kit/run-program'

const REQUEST_ID = 2
const GREETING = [
  { id: 1, method: 'initialize', params: { clientInfo: { name: 'reprise', version: '1' } } },
  { method: 'initialized' },
]

const Reply = z.object({
  id: z.literal(REQUEST_ID),
  error: z.object({ message: z.string() }).optional(),
  result: z.unknown().optional(),
})

function replyIn(stdout: string): z.infer<typeof Reply> | undefined {
  return stdout.split('\n').flatMap((line) => parseJson(line, Reply) ?? [])[0]
}

export async function askAppServer(
  invocation: Invocation,
  request: { method: string; params: object },
  signal?: AbortSignal,
): Promise<unknown> {
  const lines = [...GREETING, { id: REQUEST_ID, ...request }]
  const output = await runProgram(
    { ...invocation, args: [...invocation.args, 'app-server'] },
    {
      input: lines.map((line) => `${JSON.stringify(line)}\n`).join(''),
      isDone: (stdout) => replyIn(stdout) !== undefined,
      signal,
    },
  )
  const reply = replyIn(output.stdout)
  if (reply?.error) throw new Error(reply.error.message)
  if (reply) return reply.result
  const asked = `${invocation.program.join(' ')} app-server`
  throw new Error(`\`${asked}\` ended with status ${output.status}. ${lastWords(output)}`)
}
