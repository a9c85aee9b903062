// `--no-focus`, for the verbs that open a pane.
import { Option } from 'commander'
import { VIEWS_CAPABILITY } from '../../shared/protocol/capabilities'
import type { HostClient } from '../../shared/protocol/client'
import { HostError } from '../../shared/protocol/messages'

export interface FocusOptions {
  focus: boolean
}

export function noFocusOption(): Option {
  return new Option('--no-focus', 'leave the window on the pane that it shows now')
}

/** The `focus` param. An older host would ignore it and move the window, so that is refused. */
export async function focusParam(client: HostClient, { focus }: FocusOptions): Promise<boolean> {
  if (focus) return true
  const { version, capabilities } = await client.call('host.info', {})
  if (capabilities.includes(VIEWS_CAPABILITY)) return false
  throw new HostError(
    'failed',
    `The running host (Reprise ${version}) is too old for --no-focus, so nothing was opened. Restart it with "reprise host restart", or leave the option out.`,
  )
}
