// Whether a host's changes are reaching its disk, as its notices tell.
import type { Pane } from './pane'
import { LOCAL_HOST, type Notice } from './state'

/** Up while writes fail. */
export const DISK_NOTICE = 'disk'
/** Up from a check that found the database damaged or replaced, until one that does not. */
export const DATABASE_NOTICE = 'database'

/** Why a host's changes would not outlast a reboot, or null if they would. */
export function savingProblem(notices: Notice[], host = LOCAL_HOST): string | null {
  const prefix = host === LOCAL_HOST ? '' : `${host}/`
  const ids = [prefix + DISK_NOTICE, prefix + DATABASE_NOTICE]
  return notices.find(({ id }) => ids.includes(id))?.message ?? null
}

/** No pane is ready while its own host, or the one that keeps its place in the layout, cannot save. */
export function withSaving(pane: Pane, notices: Notice[]): Pane {
  const message = savingProblem(notices, pane.host) ?? savingProblem(notices)
  if (!message || !pane.readiness.ready) return pane
  return { ...pane, readiness: { ...pane.readiness, ready: false, reason: 'unsaved', message } }
}
