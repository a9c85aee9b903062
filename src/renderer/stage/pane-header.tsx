import { Columns2, Maximize2, Minimize2, Rows2, ShieldAlert, ShieldOff, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { markOf } from '../../shared/protocol/needs'
import type { Pane, PaneId } from '../../shared/protocol/pane'
import { callHost } from '../host/connection'
import { keysOf } from '../host/keys'
import { needsConsent, shortFolder } from '../host/per-host'
import { agentName, paneTitle } from '../host/selectors'
import { useHost } from '../host/store'
import { GuestChip, HandedFromChip } from '../moves/chips'
import { closePane } from '../panes/closing'
import { draggable } from '../panes/dragging'
import { StatusMark, StatusWords } from '../panes/status-mark'
import { RestoreMark } from '../restore/restore-mark'
import { Hint, IconButton } from '../ui/button'
import { ButtonMenu } from '../ui/menu'
import { RenameField } from '../ui/rename-field'
import { openDialog, useView } from '../ui/view-store'
import { splitDownEntries, splitRightEntries } from './pane-menus'
import { PortChips } from './ports'
import { TokenCount } from './token-count'

/** `alone` has nothing to zoom over. */
export type PaneMode = 'alone' | 'tiled' | 'zoomed'

function Title({ pane }: { pane: Pane }): ReactNode {
  const agent = useHost((state) => agentName(state, pane.agent))
  const folder = useHost((state) => shortFolder(state, pane))
  const isRenaming = useView((view) => view.renaming === pane.id)
  const title = paneTitle(pane)
  const detail = title === agent ? folder : title
  return (
    <>
      <span className="pane-agent">{agent}</span>
      {isRenaming ? (
        <RenameField
          label="Pane name"
          name={title}
          onRename={(name) => callHost('pane.rename', { pane: pane.id, name })}
        />
      ) : (
        <span className="pane-title clip" title={`${title}\n${folder}`}>
          {detail}
        </span>
      )}
    </>
  )
}

function Warnings({ pane }: { pane: Pane }): ReactNode {
  const { host, agent, permissionBypass, unprotected } = pane
  const canConsent = useHost((state) => needsConsent(state, host, agent))
  const showFix = (): void =>
    openDialog(agent && canConsent ? { kind: 'consent', host, agent } : { kind: 'readiness' })
  return (
    <>
      {permissionBypass && (
        <Hint text={`Runs with ${permissionBypass}, so it acts without asking.`}>
          <span className="chip error" role="img" aria-label={`Runs with ${permissionBypass}`}>
            <ShieldOff />
            <span className="chip-words clip">{permissionBypass}</span>
          </span>
        </Hint>
      )}
      {unprotected && (
        <Hint text={unprotected}>
          <button type="button" className="chip warning" aria-label="Unprotected" onClick={showFix}>
            <ShieldAlert />
            <span className="chip-words clip">Unprotected</span>
          </button>
        </Hint>
      )}
    </>
  )
}

export function Controls({ paneId, mode }: { paneId: PaneId; mode: PaneMode }): ReactNode {
  const isZoomed = mode === 'zoomed'
  return (
    <div className="pane-controls">
      <ButtonMenu entries={() => splitRightEntries(paneId)}>
        <IconButton icon={Columns2} label="Split right" />
      </ButtonMenu>
      <ButtonMenu entries={() => splitDownEntries(paneId)}>
        <IconButton icon={Rows2} label="Split down" />
      </ButtonMenu>
      {mode !== 'alone' && (
        <IconButton
          icon={isZoomed ? Minimize2 : Maximize2}
          label={isZoomed ? 'Show all panes' : 'Zoom pane'}
          keys={keysOf('pane.zoom')}
          onClick={() => callHost('pane.zoom', { pane: paneId, zoomed: !isZoomed })}
        />
      )}
      <IconButton
        icon={X}
        label="Close pane"
        keys={keysOf('pane.close')}
        onClick={() => closePane(paneId)}
      />
    </div>
  )
}

function Facts({ paneId }: { paneId: PaneId }): ReactNode {
  const pane = useHost((state) => state.panes[paneId])
  const isRenaming = useView((view) => view.renaming === paneId)
  if (!pane) return null
  const status = markOf(pane)
  return (
    <div
      className="pane-facts"
      {...(!isRenaming && draggable({ kind: 'pane', id: paneId, host: pane.host }))}
    >
      <StatusMark status={status} />
      <Title pane={pane} />
      <GuestChip paneId={pane.id} />
      {pane.handedFrom && <HandedFromChip from={pane.handedFrom} />}
      <PortChips pane={pane} />
      <TokenCount pane={pane} />
      {status !== 'shell' && <StatusWords status={status} />}
      <Warnings pane={pane} />
      {!pane.offline && <RestoreMark pane={pane} />}
    </div>
  )
}

export function PaneHeader({ paneId, mode }: { paneId: PaneId; mode: PaneMode }): ReactNode {
  return (
    <header className="pane-header" data-area>
      <Facts paneId={paneId} />
      {mode === 'zoomed' && <span className="chip accent">Zoomed</span>}
      <Controls paneId={paneId} mode={mode} />
    </header>
  )
}
