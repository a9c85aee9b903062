// Prints panes, as a table or as JSON.
import type { Pane } from '../../shared/protocol/pane'
import { briefNotes } from './pane-text'
import { failWith, warn } from './stderr'
import { type CommonOptions, print, table } from './support'

export function restoreLabel({ restore }: Pick<Pane, 'restore'>): string {
  return restore.reason ? `${restore.state}: ${restore.reason}` : restore.state
}

export function paneTable(panes: Pane[]): string {
  const rows = panes.map((pane) => [
    pane.id,
    pane.host,
    pane.agent ?? '-',
    pane.offline ? 'offline' : pane.status,
    restoreLabel(pane),
    pane.title,
    pane.cwd,
    briefNotes(pane),
  ])
  const notes = rows.some((row) => row.at(-1)) ? 'NOTES' : ''
  return table([['ID', 'HOST', 'AGENT', 'STATUS', 'RESTORE', 'TITLE', 'FOLDER', notes], ...rows])
}

export function printPane(options: CommonOptions, pane: Pane): void {
  print(options, pane, paneTable([pane]))
  if (pane.unprotected) warn(pane.unprotected)
}

/** A pane that stays blocked has failed, though the call itself went through. */
export function printResumed(options: CommonOptions, pane: Pane): void {
  printPane(options, pane)
  if (pane.restore.missing?.length) warn(pane.restore.message ?? 'Some turns are missing.')
  if (pane.restore.state === 'blocked') failWith([pane.restore.message ?? 'The pane is blocked.'])
}
