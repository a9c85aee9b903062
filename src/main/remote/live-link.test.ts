import { afterEach, expect, it, vi } from 'vitest'
import { channelPair } from '../base/transport/channel-pair'
import type { Link } from './link-contract'
import { LiveLink } from './live-link'

afterEach(() => vi.restoreAllMocks())

it('keys typed just after a freeze are not late by the length of the freeze', async () => {
  let now = 0
  vi.spyOn(performance, 'now').mockImplementation(() => now)
  const [channel] = channelPair()
  const send = vi.spyOn(channel, 'send')
  const live = new LiveLink({ channel, lastHeardAt: () => now } as Link, () => {})
  const ping = vi.spyOn(live.client, 'call')
  for (const heldBackMs of [0, 8000]) {
    ping.mockImplementationOnce(async () => {
      const clock = now
      now += heldBackMs
      return { clock }
    })
    await live.ping()
  }
  live.client.call('pane.send', { pane: 'p_1', text: 'x' }).catch(() => {})
  expect(send.mock.lastCall[0].notAfter).toBeGreaterThan(now)
  live.client.close()
})
