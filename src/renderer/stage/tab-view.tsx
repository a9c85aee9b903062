import { type ReactNode, useState } from 'react'
import { resizeSplit } from '../../shared/protocol/split-tree'
import { changesPaneOf, type Tab } from '../../shared/protocol/state'
import { callHost } from '../host/connection'
import { useHost } from '../host/store'
import { place, WHOLE_TAB } from '../panes/geometry'
import { ChangesPaneView } from './changes-pane-view'
import { Divider } from './divider'
import type { PaneMode } from './pane-header'
import { PaneView, type PaneViewProps } from './pane-view'

interface Drag {
  splitId: string
  ratio: number
}

function Leaf(props: PaneViewProps): ReactNode {
  const isChanges = useHost((state) => changesPaneOf(state, props.paneId) !== undefined)
  return isChanges ? <ChangesPaneView {...props} /> : <PaneView {...props} />
}

/** Drawn from the first time it is active, and only hidden after that. */
export function TabView({ tab, isActive }: { tab: Tab; isActive: boolean }): ReactNode {
  const [wasActive, setWasActive] = useState(isActive)
  const [drag, setDrag] = useState<Drag | null>(null)
  if (isActive && !wasActive) setWasActive(true)
  if (!wasActive) return null

  const { panes, splits } = place(drag ? resizeSplit(tab.root, drag.splitId, drag.ratio) : tab.root)
  const tiledMode: PaneMode = tab.zoomed ? 'zoomed' : 'tiled'
  const mode = panes.length === 1 ? 'alone' : tiledMode
  const isZoomed = mode === 'zoomed'

  const resize = async (wanted: Drag): Promise<void> => {
    // Shown until the host's layout has it, so that the divider does not jump back meanwhile.
    setDrag(wanted)
    await callHost('split.resize', wanted)
    setDrag((latest) => (latest === wanted ? null : latest))
  }

  return (
    <div className="tab-view" role="tabpanel" aria-labelledby={tab.id} hidden={!isActive}>
      {panes.map(({ paneId, box }) => (
        <Leaf
          key={paneId}
          paneId={paneId}
          box={isZoomed ? WHOLE_TAB : box}
          mode={mode}
          hidden={isZoomed && paneId !== tab.focusedPaneId}
        />
      ))}
      {!isZoomed &&
        splits.map(({ split, box }) => (
          <Divider
            key={split.id}
            split={split}
            box={box}
            onDrag={(ratio) => setDrag({ splitId: split.id, ratio })}
            onResize={(ratio) => resize({ splitId: split.id, ratio })}
          />
        ))}
    </div>
  )
}
