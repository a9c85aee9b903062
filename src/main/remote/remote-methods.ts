// The calls about remotes themselves.

import { stopResultSchema } from '../../shared/protocol/host-schemas'
import { HostError } from '../../shared/protocol/messages'
import type { Handlers, Method } from '../../shared/protocol/methods'
import { withAdviceFrom } from './advice'
import type { Remote } from './remote'
import type { Remotes } from './remotes'
import { cancelled } from './transport'

/** An update is never urgent, so it gives a turn far longer than a quit does. */
const UPDATE_DRAIN_SECONDS = 600

/** @returns what was not saved or did not end there */
async function stopHost(remote: Remote, timeoutSeconds: number | undefined): Promise<string[]> {
  const { client } = remote.requireLink()
  // The link ends with the host, and may take the answer with it.
  const answer = await client.call('host.stop', { timeoutSeconds }).catch(() => undefined)
  const result = withAdviceFrom(remote.name, stopResultSchema.safeParse(answer).data)
  const problems = result?.problems ?? remote.lastSeenStopProblems()
  return problems.map((problem) => `${remote.name}: ${problem}`)
}

async function update(remote: Remote, timeoutSeconds = UPDATE_DRAIN_SECONDS): Promise<void> {
  const { updateRefusal, info } = remote.describe()
  if (updateRefusal) throw new HostError('failed', updateRefusal)
  const unsaved = remote.savingProblem()
  if (unsaved) throw new HostError('failed', `${remote.name} was not updated. ${unsaved}`)
  remote.isUpdating = true
  remote.commit()
  try {
    await stopHost(remote, timeoutSeconds)
  } finally {
    remote.isUpdating = false
  }
  // Connecting has installed this build, and starts it now that no host runs there.
  remote.link.connect()
  await remote.untilConnected()
  if (remote.info?.pid === info?.pid) {
    throw new HostError('failed', `The link was lost before ${remote.name} stopped. Try again.`)
  }
}

export function remoteMethods(remotes: Remotes): Handlers<Extract<Method, `remote.${string}`>> {
  return {
    'remote.candidates': () => remotes.candidates(),
    'remote.distributions': () => remotes.distributions(),
    'remote.add': (params) => remotes.add(params),
    'remote.remove': ({ host }) => remotes.remove(host),
    'remote.reconnect': ({ host }) => remotes.named(host).link.connect(),
    'remote.disconnect': async ({ host, stop, timeoutSeconds }) => {
      const remote = remotes.named(host)
      const problems = stop ? await stopHost(remote, timeoutSeconds) : []
      const isConnecting = remote.link.state === 'connecting'
      const left = isConnecting ? cancelled().message : 'You disconnected from it.'
      remote.link.stop(stop ? 'You stopped its host.' : left)
      return { problems }
    },
    'remote.update': ({ host, timeoutSeconds }) => update(remotes.named(host), timeoutSeconds),
    'remote.wake': () => remotes.wake(),
    'remote.answer': ({ promptId, answer }) => remotes.sshPrompts.answer(promptId, answer),
    'remote.forward': async ({ host, port }) => {
      const remote = remotes.named(host)
      const forward = await remote.forwards.add(remote.requireLink().link, port)
      remote.commit()
      return forward
    },
    'remote.unforward': async ({ host, port }) => {
      const remote = remotes.named(host)
      await remote.forwards.remove(port)
      remote.commit()
    },
  }
}
