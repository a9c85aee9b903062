import { type PaneId, randomId } from '../../shared/protocol/pane'
import { callHost } from '../host/connection'
import { focusedPaneId } from '../host/selectors'
import { hostState, useHostStore } from '../host/store'
import { uncover } from '../ui/cover'
import type { FilePlace } from './paths-in-text'

/**
 * In the user's editor, which gets a split beside the pane if it runs in a terminal.
 * @param goBack for an editor that takes the whole tab; called once it has closed
 */
export async function openFile(
  pane: PaneId,
  place: FilePlace,
  goBack?: () => unknown,
): Promise<void> {
  const argv = await callHost('file.open', { pane, ...place })
  if (!argv) return
  uncover()
  const opened = await callHost('pane.create', {
    id: randomId('p'),
    argv,
    split: { pane, direction: 'row' },
  })
  if (!opened) return
  const ended = exitOf(opened.id)
  if (goBack) await callHost('pane.zoom', { pane: opened.id, zoomed: true })
  void ended.then(async (status) => {
    const isInFront = focusedPaneId(hostState()) === opened.id
    // An editor that fails leaves its words on screen.
    if (status === 0) await callHost('pane.close', { pane: opened.id })
    if (status === undefined || !isInFront || !goBack) return
    if (status === 0) goBack()
    else await callHost('pane.zoom', { pane: opened.id, zoomed: false })
  })
}

/** Undefined if the pane is closed first. */
function exitOf(pane: PaneId): Promise<number | undefined> {
  return new Promise((resolve) => {
    const stop = useHostStore.subscribe(({ state }) => {
      const exitStatus = state?.panes[pane]?.exitStatus
      if (exitStatus === null) return
      stop()
      resolve(exitStatus)
    })
  })
}
