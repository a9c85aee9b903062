// What `--cwd` and `--launcher` mean on a host.
import { posix, resolve } from 'node:path'
import type { HostClient } from '../../shared/protocol/client'
import { HostError } from '../../shared/protocol/messages'
import { LOCAL_HOST } from '../../shared/protocol/state'

/** A relative path starts from the current folder here, and from the home folder on a remote. */
export function folderOn(host: string, path: string): string {
  if (host === LOCAL_HOST) return resolve(path)
  return /^[/~]/.test(path) ? path : posix.join('~', path)
}

export async function agentOfLauncher(
  client: HostClient,
  host: string,
  name: string,
): Promise<string> {
  const agents = await client.call('agents.list', { host })
  const owner = agents.find(({ launchers }) => launchers?.includes(name))
  if (owner) return owner.id
  const known = agents.flatMap(({ launchers }) => launchers ?? []).map((one) => `"${one}"`)
  throw new HostError(
    'not-found',
    `The settings on ${host} have no launcher "${name}". They have ${known.join(', ') || 'none'}.`,
  )
}
