import { type ReactNode, useState } from 'react'
import type { PaneAction, PaneId, PaneRestore } from '../../shared/protocol/pane'
import { LOCAL_HOST } from '../../shared/protocol/state'
import { showError } from '../base/toast-store'
import { callHost } from '../host/connection'
import { describePane, paneTitle } from '../host/selectors'
import { hostState } from '../host/store'
import { focusTerminalIfFree } from '../terminal/focus'
import { Button } from '../ui/button'
import { chooseFolder } from '../ui/choose-folder'
import { copyAndSay } from '../ui/clipboard'
import { listsMissingTurns } from './missing-turns'

/** A retry that ends as before changes nothing on screen, so it has to say so. */
async function retry(
  paneId: PaneId,
  options: { cwd?: string; force?: boolean } = {},
): Promise<void> {
  const pane = await callHost('pane.retry', { pane: paneId, ...options })
  if (pane?.restore.state !== 'blocked') return
  const label = describePane(hostState(), pane.agent, paneTitle(pane))
  showError(`${label} is still not restored. ${pane.restore.message ?? ''}`)
}

function hostOfPane(pane: PaneId): string {
  return hostState().panes[pane]?.host ?? LOCAL_HOST
}

interface Action {
  label: string
  run(pane: PaneId, restore: PaneRestore): Promise<unknown>
}

export const PANE_ACTIONS: Record<PaneAction, Action> = {
  resume: { label: 'Resume', run: (pane) => retry(pane) },
  retry: { label: 'Retry', run: (pane) => retry(pane) },
  'resume-anyway': { label: 'Resume anyway', run: (pane) => retry(pane, { force: true }) },
  'choose-folder': {
    label: 'Choose folder…',
    run: (pane) => chooseFolder(hostOfPane(pane), (cwd) => retry(pane, { cwd })),
  },
  'use-repository': {
    label: 'Go on in the repository',
    run: (pane, { repository }) => retry(pane, { cwd: repository }),
  },
  'copy-command': {
    label: 'Copy command',
    run: (_pane, { command }) => copyAndSay(command ?? '', 'Command'),
  },
  'start-fresh': { label: 'Start fresh', run: (pane) => callHost('pane.startFresh', { pane }) },
  'keep-session': {
    label: 'Keep this session',
    run: (pane) => callHost('pane.keepSession', { pane }),
  },
  continue: { label: 'Continue', run: (pane) => callHost('pane.continue', { pane }) },
  resend: { label: 'Send again', run: (pane) => callHost('pane.resend', { pane }) },
  'run-again': { label: 'Run again', run: (pane) => callHost('pane.runAgain', { pane }) },
  'open-shell': { label: 'Open shell', run: (pane) => callHost('pane.openShell', { pane }) },
  'update-host': {
    label: 'Update host',
    run: (pane) => callHost('remote.update', { host: hostOfPane(pane) }),
  },
  dismiss: { label: 'Dismiss', run: (pane) => callHost('pane.dismiss', { pane }) },
}

export function PaneActions({
  paneId,
  restore,
}: {
  paneId: PaneId
  restore: PaneRestore
}): ReactNode {
  const [isBusy, setBusy] = useState(false)
  // A newer host may offer actions that this window does not know.
  const known = restore.actions.filter((action) => action in PANE_ACTIONS)
  // Where several turns are missing, each has a button of its own.
  const actions = known.filter((action) => action !== 'resend' || !listsMissingTurns(restore))
  if (actions.length === 0) return null

  const run = async (action: PaneAction): Promise<void> => {
    setBusy(true)
    await PANE_ACTIONS[action].run(paneId, restore).finally(() => setBusy(false))
    focusTerminalIfFree()
  }
  return (
    <div className="buttons">
      {actions.map((action, index) => (
        <Button
          key={action}
          variant={index === 0 && action !== 'dismiss' ? 'primary' : 'plain'}
          disabled={isBusy}
          onClick={() => run(action)}
        >
          {PANE_ACTIONS[action].label}
        </Button>
      ))}
    </div>
  )
}
