import { type PaneId, randomId } from '../../shared/protocol/pane'
import { callHost } from '../host/connection'
import { useHostStore } from '../host/store'
import { uncover } from '../ui/cover'
import type { FilePlace } from './paths-in-text'

/** In the user's editor, which gets a split beside the pane if it runs in a terminal. */
export async function openFile(pane: PaneId, place: FilePlace, zoomed = false): Promise<void> {
  const argv = await callHost('file.open', { pane, ...place })
  if (!argv) return
  uncover()
  const opened = await callHost('pane.create', {
    id: randomId('p'),
    argv,
    split: { pane, direction: 'row' },
  })
  if (!opened) return
  closeOnSuccess(opened.id)
  if (zoomed) await callHost('pane.zoom', { pane: opened.id, zoomed })
}

/** An editor that fails leaves its words on screen. */
function closeOnSuccess(pane: PaneId): void {
  const stop = useHostStore.subscribe(({ state }) => {
    const exitStatus = state?.panes[pane]?.exitStatus
    if (exitStatus === null) return
    stop()
    if (exitStatus === 0) void callHost('pane.close', { pane })
  })
}
