// Codex runs a hook only if its hash is trusted, and only Codex can work that hash out.
import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { z } from 'zod'
import { killGroup } from '../../platform/process-group'
import { parseJson } from '../common/files'
import type { Invocation } from '../descriptor'

/** Hook keys, each with its hash. */
export type HookHashes = Record<string, string>

/** It takes half a second, but `npx` may first have to fetch Codex. */
const PROBE_TIMEOUT_MS = 30_000
const STDERR_KEPT = 500

const LIST_REQUEST_ID = 2
const REQUESTS = [
  { id: 1, method: 'initialize', params: { clientInfo: { name: 'reprise', version: '1' } } },
  { method: 'initialized' },
  { id: LIST_REQUEST_ID, method: 'hooks/list', params: {} },
]

const Reply = z.object({
  id: z.literal(LIST_REQUEST_ID),
  error: z.object({ message: z.string() }).optional(),
  result: z.unknown().optional(),
})
const Hook = z.object({ key: z.string(), currentHash: z.string(), source: z.string() })
const Listing = z.object({ data: z.array(z.object({ hooks: z.array(Hook) })) })

function hashesIn(result: unknown): HookHashes {
  const hooks = Listing.safeParse(result).data?.data[0]?.hooks ?? []
  const ours = hooks.filter((hook) => hook.source === 'sessionFlags')
  return Object.fromEntries(ours.map((hook) => [hook.key, hook.currentHash]))
}

/** Asks `codex app-server` for the hashes of the hooks that `args` define. */
export function probeHookHashes(
  { program, args, cwd, env }: Invocation,
  timeoutMs: number = PROBE_TIMEOUT_MS,
): Promise<HookHashes> {
  const [command = 'codex', ...words] = [...program, ...args, 'app-server']
  const child = spawn(command, words, { cwd, env, detached: true, windowsHide: true })
  let timer: NodeJS.Timeout | undefined
  let stderr = ''

  return new Promise<HookHashes>((resolve, reject) => {
    const fail = (cause: string): void => {
      const asked = `${program.join(' ')} app-server`
      reject(new Error(`Could not attach hooks to Codex: \`${asked}\` ${cause}`))
    }
    timer = setTimeout(() => fail(`did not answer in ${timeoutMs / 1000} s.`), timeoutMs)
    child.on('error', (error) => fail(`did not start: ${error.message}`))
    child.on('close', (status) => fail(`ended with status ${status}. ${stderr.trim()}`))
    child.stderr.on('data', (chunk) => {
      stderr = `${stderr}${chunk}`.slice(-STDERR_KEPT)
    })
    createInterface({ input: child.stdout }).on('line', (line) => {
      const reply = parseJson(line, Reply)
      if (!reply) return
      const hashes = hashesIn(reply.result)
      if (Object.keys(hashes).length > 0) resolve(hashes)
      else fail(`listed no hooks. ${reply.error?.message ?? 'Update Codex.'}`)
    })
    // A broken pipe means that it has ended, which is reported above.
    child.stdin.on('error', () => {})
    child.stdin.write(REQUESTS.map((request) => `${JSON.stringify(request)}\n`).join(''))
  }).finally(() => {
    clearTimeout(timer)
    killGroup(child)
  })
}
