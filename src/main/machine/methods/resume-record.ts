import { id as idSchema } from '../../../shared/protocol/fields'
import { HostError } from '../../../shared/protocol/messages'
import type { Params } from '../../../shared/protocol/methods'
import { requireFolder } from '../../platform/folders'
import type { Berths } from '../moves/berths'
import type { PaneSet } from '../pane/pane-set'
import type { Restorer } from '../restore/restorer'
import { paneRecordSchema } from '../store/records'

/** Resumes a pane for a client that holds a copy of its record. This host's own record, if any, wins. */
export async function resumeRecord(
  panes: PaneSet,
  restorer: Restorer,
  berths: Berths,
  { record: sent, automatic, force, cwd: chosen }: Params<'records.resume'>,
): Promise<void> {
  const cwd = chosen && (await requireFolder(chosen))
  panes.refuseWhileStopping()
  const copy = paneRecordSchema.safeParse(sent).data
  if (!copy || !idSchema.safeParse(copy.id).success) {
    throw new HostError('invalid', "This host cannot read the pane's record. Update it.")
  }
  const open = panes.get(copy.id)
  // Another machine that shows this one's panes takes a pane that has moved for one that was lost.
  const movedTo = open ? open.record.transit?.peer : berths.of(copy.id).movedTo
  if (movedTo) throw new HostError('failed', `That pane has moved to ${movedTo}.`)
  if (open) return automatic ? undefined : open.run({ kind: 'retry', cwd, force })

  // The pane's processes, tokens and any turn under way went with the state that was lost.
  const record = {
    ...copy,
    run: null,
    process: null,
    closed: null,
    midTurn: false,
    cutOff: copy.cutOff || copy.midTurn,
  }
  const pane = panes.isClosed(copy.id) ? await panes.reopen(copy.id) : panes.add(record, {})
  if (automatic) restorer.admit(pane)
  else await pane.run({ kind: 'retry', cwd, force })
}
