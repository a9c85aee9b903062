import { setTimeout as delay } from 'node:timers/promises'
import type { HostClient } from '../../shared/protocol/client'
import { HostError } from '../../shared/protocol/messages'
import type { Pane, PaneStatus, RestoreState } from '../../shared/protocol/pane'

export interface WaitCondition {
  text?: string
  status?: PaneStatus
  restore?: RestoreState
  timeout: number
}

const READ_EVERY_MS = 100

/** Every state that the pane passes through is tested, so a short-lived one is not missed. */
export async function waitForPane(
  client: HostClient,
  idOrName: string,
  wanted: WaitCondition,
): Promise<Pane> {
  const deadline = performance.now() + wanted.timeout * 1000
  let pane: Pane | undefined = await client.call('pane.get', { pane: idOrName })
  const { id } = pane
  let matched: Pane | undefined
  await client.subscribe(({ panes }) => {
    pane = panes[id]
    if (
      pane &&
      ((pane.status === wanted.status && !pane.offline) || pane.restore.state === wanted.restore)
    )
      matched ??= pane
  })
  let isConnected = true
  void client.closed.then(() => {
    isConnected = false
  })

  while (!matched) {
    if (!pane) throw new HostError('not-found', `Pane ${id} was closed.`)
    if (!isConnected) throw new HostError('disconnected', 'The host stopped.')
    const { status, restore, offline } = pane
    // A remote pane that is out of reach, or not yet put back, may still show the text in time.
    const screen =
      wanted.text === undefined
        ? null
        : await client.call('pane.read', { pane: id }).catch(() => null)
    if (wanted.text !== undefined && screen?.includes(wanted.text)) return pane
    if (performance.now() >= deadline) {
      const what =
        wanted.text === undefined
          ? `become ${wanted.status ?? wanted.restore}`
          : `show "${wanted.text}"`
      const now = `Its status is ${offline ? 'unknown' : status} and its restore state ${restore.state}. ${restore.message ?? ''}`
      throw new HostError(
        'failed',
        `Pane ${id} did not ${what} within ${wanted.timeout} s. ${now}`.trim(),
      )
    }
    await delay(READ_EVERY_MS)
  }
  return matched
}
