import { setTimeout as delay } from 'node:timers/promises'
import type { Reprise } from '../../e2e/support/reprise'
import { timed } from './figures'

/** Gives the milliseconds from one key to its echo. */
export type EchoTimer = () => Promise<number>

/** @param connect is handed what to call on output, and returns what presses a key */
export function echoTimer(connect: (arrived: () => void) => () => void): EchoTimer {
  let arrived = () => {}
  const press = connect(() => arrived())
  return async () => {
    await delay(30)
    return timed(
      () =>
        new Promise<void>((resolve) => {
          arrived = resolve
          press()
        }),
    )
  }
}

export async function echoThroughHost(reprise: Reprise, pane: string): Promise<EchoTimer> {
  const client = await reprise.client()
  return echoTimer((arrived) => {
    const terminal = client.attach(
      pane,
      (message) => {
        arrived()
        if ('data' in message) terminal.ack(message.data.length)
      },
      () => {},
    )
    return () => terminal.input(Buffer.from('x'))
  })
}
