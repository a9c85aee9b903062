import { type ReactNode, useCallback, useEffect, useState } from 'react'
import type { CheckResult } from '../../shared/protocol/methods'
import { losesProgram, troubleRank } from '../../shared/protocol/readiness-order'
import { LOCAL_HOST } from '../../shared/protocol/state'
import { commandLine, countOf } from '../base/text'
import { callHost } from '../host/connection'
import { needsConsent, remoteNamed } from '../host/per-host'
import { hostState, useHost } from '../host/store'
import { PaneLink } from '../restore/pane-link'
import { Button } from '../ui/button'
import { Modal } from '../ui/modal'
import { Remarks } from '../ui/remarks'
import { closeDialog, openDialog } from '../ui/view-store'

type CheckedPane = CheckResult['panes'][number]

function Verdict({ pane }: { pane: CheckedPane }): ReactNode {
  if (losesProgram(pane)) return <span className="chip">Program stops</span>
  if (pane.ready) return <span className="chip success">Comes back</span>
  const words = pane.reason === 'host-unreachable' ? 'Not checked' : 'At risk'
  return <span className="chip warning">{words}</span>
}

function Row({ pane, alreadySaid }: { pane: CheckedPane; alreadySaid: string[] }): ReactNode {
  const { host, agent, argv, ready, reason } = pane
  const canConsent = useHost((state) => needsConsent(state, host, agent))
  const warnings = pane.warnings.filter((warning) => !alreadySaid.includes(warning))
  const plainShell = ready && !argv ? 'Comes back as a shell in this folder.' : null
  return (
    <li className="stack" data-pane={pane.id}>
      <div className="line">
        <PaneLink pane={pane} />
        <Verdict pane={pane} />
      </div>
      {argv && <code>{commandLine(argv)}</code>}
      <Remarks message={pane.message ?? plainShell} warnings={warnings} />
      {agent && reason === 'unprotected' && canConsent && (
        <div className="buttons">
          <Button onClick={() => openDialog({ kind: 'consent', host, agent })}>Protect…</Button>
        </div>
      )}
    </li>
  )
}

interface HostRowsProps {
  host: string
  panes: CheckedPane[]
  isNamed: boolean
}

/** A host's panes, under the warnings that are about the host and so hold for them all. */
function HostRows({ host, panes, isNamed }: HostRowsProps): ReactNode {
  const warnings = useHost((state) => remoteNamed(state, host)?.setup?.warnings) ?? []
  return (
    <>
      {isNamed && (
        <li className="stack readiness-host" aria-label={host}>
          <div className="line">
            <strong className="grow clip">On {host === LOCAL_HOST ? 'this machine' : host}</strong>
            {warnings.length > 0 && (
              <Button onClick={() => openDialog({ kind: 'hosts' })}>Set up…</Button>
            )}
          </div>
          <Remarks message={null} warnings={warnings} />
        </li>
      )}
      {panes.map((pane) => (
        <Row key={pane.id} pane={pane} alreadySaid={warnings} />
      ))}
    </>
  )
}

/** Names a shell by its program, and forgets one that has already stopped. */
function asShown(pane: CheckedPane): CheckedPane {
  const now = hostState().panes[pane.id]
  if (!now || !losesProgram(pane)) return pane
  return now.runAgain ? { ...pane, message: null } : { ...pane, title: now.title }
}

/** The host with the worst pane comes first. */
function PaneRows(result: CheckResult): ReactNode {
  const isLocal = ({ host }: CheckedPane): number => Number(host === LOCAL_HOST)
  const panes = result.panes
    .map(asShown)
    .toSorted((a, b) => troubleRank(a) - troubleRank(b) || isLocal(b) - isLocal(a))
  const hosts = [...new Set(panes.map(({ host }) => host))]
  return (
    <ul className="rows">
      {hosts.map((host, index) => (
        <HostRows
          key={host}
          host={host}
          panes={panes.filter((pane) => pane.host === host)}
          isNamed={host !== LOCAL_HOST || index > 0}
        />
      ))}
    </ul>
  )
}

function verdictOf(result: CheckResult | 'checking' | null): string {
  if (result === 'checking') return 'Checking each pane…'
  if (!result) return 'The check failed.'
  if (result.problems?.length) return result.problems.join(' ')
  const unchecked = result.panes.filter(({ reason }) => reason === 'host-unreachable').length
  const atRisk = result.panes.filter(({ ready }) => !ready).length - unchecked
  const doubts = [
    atRisk > 0 && `${countOf(atRisk, 'pane')} would not come back.`,
    unchecked > 0 && `${countOf(unchecked, 'pane')} could not be checked.`,
  ]
  return doubts.filter(Boolean).join(' ') || 'Every pane would come back.'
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
      {result && result !== 'checking' && <PaneRows {...result} />}
    </Modal>
  )
}
