import type { Command } from 'commander'
import { HostError } from '../../shared/protocol/messages'
import { followEvents } from '../server/events/follow-events'
import { findRemote, remoteOf } from './remote-link'
import { jsonLine } from './stderr'
import { type CommonOptions, connect, verb } from './support'

async function printEvents(options: CommonOptions): Promise<void> {
  const client = await connect()
  const remote = remoteOf(options)
  if (remote) findRemote(await client.call('state.get', {}), remote)
  const follow = followEvents(
    (pane) => client.call('pane.turns', { pane }),
    (event) => {
      if ((options.host ?? event.host) === event.host) process.stdout.write(jsonLine(event))
    },
  )
  await client.subscribe(follow)
  await client.closed
  throw new HostError('disconnected', 'The host stopped.')
}

export function addEventsVerb(program: Command): void {
  const about = 'print what happens on every host, as one JSON object a line, until stopped'
  verb(program, 'events', about).action(printEvents)
}
