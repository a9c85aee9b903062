import { type KeyboardEvent, type ReactNode, useState } from 'react'
import type { SplitDirection } from '../../shared/protocol/split-tree'
import { onHost } from '../host/per-host'
import { activeHost, focusedPaneId } from '../host/selectors'
import { useHost } from '../host/store'
import { type LaunchChoice, type Placement, startAgent, startShell } from '../panes/create-pane'
import { Modal } from '../ui/modal'
import { closeDialog } from '../ui/view-store'
import { LaunchList } from './launch-list'

const PLACES: { label: string; direction?: SplitDirection }[] = [
  { label: 'Split right', direction: 'row' },
  { label: 'Split down', direction: 'column' },
  { label: 'New tab' },
]
const STEPS: Record<string, number> = { ArrowLeft: PLACES.length - 1, ArrowRight: 1 }

export function StartAgentDialog(): ReactNode {
  const pane = useHost(focusedPaneId)
  const host = useHost(activeHost)
  const [chosen, setChosen] = useState(0)

  const start = (agent: LaunchChoice | null): void => {
    const direction = PLACES[chosen]?.direction
    const placement: Placement = pane && direction ? { split: { pane, direction } } : {}
    closeDialog()
    if (agent) startAgent(agent, placement)
    else startShell(placement)
  }
  // The place can change while the focus stays on the list.
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key]
    if (step && !(event.target instanceof HTMLInputElement)) {
      setChosen((chosen + step) % PLACES.length)
    }
  }

  return (
    <Modal
      title={`Start an agent${onHost(host)}`}
      description={pane ? '↑ and ↓ pick the agent, ← and → its place.' : 'It opens in a new tab.'}
    >
      <div onKeyDownCapture={onKeyDown}>
        {pane && (
          <div className="segments" role="radiogroup" aria-label="Place">
            {PLACES.map(({ label }, index) => (
              <label key={label}>
                <input
                  type="radio"
                  name="place"
                  checked={index === chosen}
                  onChange={() => setChosen(index)}
                />
                {label}
              </label>
            ))}
          </div>
        )}
        <LaunchList onPick={start} />
      </div>
    </Modal>
  )
}
