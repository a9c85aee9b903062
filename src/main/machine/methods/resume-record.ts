import { HostError } from '../../../shared/protocol/messages'
import type { Params } from '../../../shared/protocol/methods'
import type { HostContext } from '../context'
import { refuseWhileStopping } from '../pane/create-pane'
import { outcome } from '../pane/live-pane'
import type { Services } from '../services'
import { paneRecordSchema } from '../store/records'

/** Resumes a pane for a client that holds a copy of its record. This host's own, if any, wins. */
export async function resumeRecord(
  host: HostContext,
  { panes, actions, restorer }: Services,
  { record: sent, automatic, ...options }: Params<'records.resume'>,
): Promise<void> {
  refuseWhileStopping(host)
  const copy = paneRecordSchema.safeParse(sent).data
  if (!copy || !/^[\w-]{1,64}$/.test(copy.id)) {
    throw new HostError('invalid', "This host cannot read the pane's record. Update it.")
  }
  const open = host.panes.get(copy.id)
  if (open) return automatic ? undefined : actions.retry(open, options)

  const wasClosed = host.feed.state.closedPanes.some(({ id }) => id === copy.id)
  // Its processes, tokens and any turn under way went with the state that was lost.
  const record = {
    ...copy,
    run: null,
    process: null,
    closed: null,
    midTurn: false,
    cutOff: copy.cutOff || copy.midTurn,
  }
  const waiting = outcome('pending', { queued: true, message: 'Waiting to start…' })
  const pane = wasClosed ? await panes.reopen(copy.id) : panes.add(record, {}, waiting)
  if (automatic) return restorer.admit(pane)
  pane.setOutcome(waiting)
  await actions.retry(pane, options)
}
