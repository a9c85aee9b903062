import { type ReactNode, useCallback, useEffect, useState } from 'react'
import type { CheckResult } from '../../shared/methods'
import { callHost } from '../host/connection'
import { useHost } from '../host/store'
import { PaneLink } from '../restore/pane-link'
import { Remarks } from '../restore/remarks'
import { Button } from '../ui/button'
import { Modal } from '../ui/modal'
import { commandLine, countOf } from '../ui/text'
import { closeDialog, openDialog } from '../ui/view-store'

type CheckedPane = CheckResult['panes'][number]

function Row({ pane }: { pane: CheckedPane }): ReactNode {
  const { agent, argv, ready, reason } = pane
  const needsConsent = useHost((state) =>
    state.agents.some(({ id, hooks }) => id === agent && hooks === 'not-installed'),
  )
  const plainShell = ready && !argv ? 'Comes back as a shell in this folder.' : null
  return (
    <li className="stack" data-pane={pane.id}>
      <div className="line">
        <PaneLink pane={pane} />
        <span className={ready ? 'chip success' : 'chip warning'}>
          {ready ? 'Comes back' : 'At risk'}
        </span>
      </div>
      {argv && <code>{commandLine(argv)}</code>}
      <Remarks message={pane.message ?? plainShell} warnings={pane.warnings} />
      {agent && reason === 'unprotected' && needsConsent && (
        <div className="buttons">
          <Button onClick={() => openDialog({ kind: 'consent', agent })}>Protect…</Button>
        </div>
      )}
    </li>
  )
}

function verdictOf(result: CheckResult | 'checking' | null): string {
  if (result === 'checking') return 'Checking each pane…'
  if (!result) return 'The check failed.'
  const atRisk = result.panes.filter(({ ready }) => !ready).length
  return atRisk === 0
    ? 'Every pane would come back.'
    : `${countOf(atRisk, 'pane')} would not come back.`
}

export function ReadinessDialog(): ReactNode {
  const [result, setResult] = useState<CheckResult | 'checking' | null>('checking')
  const check = useCallback((): void => {
    setResult('checking')
    void callHost('restore.check', {}).then(setResult)
  }, [])
  useEffect(check, [check])
  return (
    <Modal
      title="If you rebooted now"
      description={verdictOf(result)}
      wide
      buttons={
        <>
          <Button onClick={check}>Check again</Button>
          <Button data-autofocus onClick={closeDialog}>
            Done
          </Button>
        </>
      }
    >
      {result && result !== 'checking' && (
        <ul className="rows">
          {result.panes.map((pane) => (
            <Row key={pane.id} pane={pane} />
          ))}
        </ul>
      )}
    </Modal>
  )
}
