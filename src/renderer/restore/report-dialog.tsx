import { type ReactNode, useState } from 'react'
import type { PaneAction, PaneId } from '../../shared/protocol/pane'
import type { ReportedPane, RestoreReport } from '../../shared/protocol/state'
import { callHost } from '../host/connection'
import { describePane } from '../host/selectors'
import { useHost } from '../host/store'
import { Button } from '../ui/button'
import { Modal } from '../ui/modal'
import { Remarks } from '../ui/remarks'
import { closeDialog } from '../ui/view-store'
import { MissingTurns } from './missing-turns'
import { PANE_ACTIONS, PaneActions } from './pane-actions'
import { PaneLink } from './pane-link'
import { awaitingConsent, isTrouble, outcomeWords, summaryOf, troubleFirst } from './wording'

function OutcomeRow({ reported }: { reported: ReportedPane }): ReactNode {
  // The report keeps what happened; what can be done about it now is the pane's to say.
  const now = useHost((state) => state.panes[reported.id]?.restore)
  const hold = useHost((state) => state.panes[reported.id]?.queue?.hold)
  const restore = now ?? reported.restore
  const outcome = reported.restore
  const goodTone = outcome.state === 'confirmed' ? 'success' : ''
  return (
    <li className="stack" data-pane={reported.id}>
      <div className="line">
        <PaneLink pane={reported} />
        {outcome.cutOff && <span className="chip warning">Cut off mid-turn</span>}
        <span className={`chip ${isTrouble(outcome) ? 'warning' : goodTone}`}>
          {outcomeWords(outcome)}
        </span>
      </div>
      <Remarks message={restore.message} warnings={restore.warnings} />
      {hold?.needsUser && hold.reason !== 'unsettled' && (
        <p className="prose tone-warning">A prompt waits in its queue. {hold.message}</p>
      )}
      {now && <MissingTurns paneId={reported.id} restore={now} />}
      {now && <PaneActions paneId={reported.id} restore={now} />}
    </li>
  )
}

interface ForAllProps {
  report: RestoreReport
  action: PaneAction
}

/** Appears while some pane of the report offers the action. */
function ForAllButton({ report, action }: ForAllProps): ReactNode {
  const panes = useHost((state) => state.panes)
  const { label, run } = PANE_ACTIONS[action]
  const offering = report.panes
    .flatMap(({ id }) => panes[id] ?? [])
    .filter(({ restore }) => restore.actions.includes(action))
  if (offering.length === 0) return null
  return (
    <Button onClick={() => Promise.all(offering.map(({ id, restore }) => run(id, restore)))}>
      {label} all
    </Button>
  )
}

function Outcomes({ report }: { report: RestoreReport }): ReactNode {
  const when = new Date(report.at).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })
  return (
    <Modal
      title="Last restore"
      description={`${when}. ${summaryOf(report)}`}
      wide
      buttons={
        <>
          <ForAllButton report={report} action="continue" />
          <ForAllButton report={report} action="retry" />
          <Button data-autofocus onClick={closeDialog}>
            Done
          </Button>
        </>
      }
    >
      <ul className="rows">
        {troubleFirst(report.panes).map((reported) => (
          <OutcomeRow key={reported.id} reported={reported} />
        ))}
      </ul>
    </Modal>
  )
}

interface ChoiceProps {
  pane: ReportedPane
  isPicked: boolean
  toggle(): void
}

function Choice({ pane, isPicked, toggle }: ChoiceProps): ReactNode {
  const label = useHost((state) => describePane(state, pane.agent, pane.title))
  return (
    <li data-pane={pane.id}>
      <label className="line">
        <input type="checkbox" checked={isPicked} onChange={toggle} />
        <span className="stack grow">
          <strong className="clip">{label}</strong>
          {pane.restore.command && <code>{pane.restore.command}</code>}
        </span>
      </label>
    </li>
  )
}

function Picker({ report }: { report: RestoreReport }): ReactNode {
  const [left, setLeft] = useState<PaneId[]>([])
  const offered = awaitingConsent(report)
  const paneIds = offered.map(({ id }) => id).filter((id) => !left.includes(id))
  const toggle = (id: PaneId): void =>
    setLeft(left.includes(id) ? left.filter((other) => other !== id) : [...left, id])
  const restore = (): void => {
    closeDialog()
    void callHost('restore.run', { paneIds })
  }
  return (
    <Modal
      title="Choose panes to restore"
      description={`${summaryOf(report)} Those you leave out stay asleep, and can be resumed later.`}
      wide
      buttons={
        <>
          <Button onClick={closeDialog}>Cancel</Button>
          <Button
            variant="primary"
            data-autofocus
            disabled={paneIds.length === 0}
            onClick={restore}
          >
            {paneIds.length === 0 ? 'Pick a pane to restore' : 'Restore session'}
          </Button>
        </>
      }
    >
      <ul className="rows">
        {offered.map((pane) => (
          <Choice
            key={pane.id}
            pane={pane}
            isPicked={paneIds.includes(pane.id)}
            toggle={() => toggle(pane.id)}
          />
        ))}
      </ul>
    </Modal>
  )
}

export function ReportDialog(): ReactNode {
  const report = useHost((state) => state.report)
  if (!report) return <Modal title="Last restore" description="Nothing has been restored yet." />
  return report.asking ? <Picker report={report} /> : <Outcomes report={report} />
}
