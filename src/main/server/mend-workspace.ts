// A pane that has been given a new folder takes its workspace along, if that has lost its folder too.
import { basename } from 'node:path'
import type { Pane } from '../../shared/protocol/pane'
import type { Machine } from '../machine/machine'
import { changeWorkspace, locatePane, removeWorkspace } from './layout/layout'
import type { SharedLayout } from './layout/shared-layout'

export async function mendWorkspace(
  shared: SharedLayout,
  machine: Machine,
  pane: Pane,
): Promise<Pane> {
  const { id, host, cwd, offline, restore } = pane
  const path = locatePane(shared.layout, id)?.workspace.cwd
  if (!path || offline || restore.reason === 'cwd-missing') return pane
  const isGone = await machine.call('folder.resolve', { path }).then(
    () => false,
    (error) => error?.code !== 'disconnected',
  )
  const { layout } = shared
  const lost = locatePane(layout, id)?.workspace
  if (!isGone || lost?.cwd !== path) return pane

  const same = layout.workspaces.find((one) => one.host === host && one.cwd === cwd)
  const name = lost.name === basename(path) ? basename(cwd) || cwd : lost.name
  const changesPanes = Object.entries(layout.changesPanes ?? {}).map(([leaf, shown]) => [
    leaf,
    shown.host === host && shown.cwd === path ? { ...shown, cwd } : shown,
  ])
  const mended = same
    ? changeWorkspace(removeWorkspace(layout, lost.id), same.id, {
        tabs: [...same.tabs, ...lost.tabs],
      })
    : changeWorkspace(layout, lost.id, { cwd, name })
  shared.rearrange({ ...mended, changesPanes: Object.fromEntries(changesPanes) })
  return pane
}
