import { type ReactNode, useState } from 'react'
import type { PaneId, PaneRestore } from '../../shared/protocol/pane'
import { callHost } from '../host/connection'
import { useMay } from '../host/store'
import { focusTerminalIfFree } from '../terminal/focus'
import { Button } from '../ui/button'
import { copyAndSay } from '../ui/clipboard'

/** The pane's message is enough for a single turn that one click sends again. */
export function listsMissingTurns({ missing = [] }: PaneRestore): boolean {
  return missing.length > 1 || missing.some(({ canResend }) => !canResend)
}

/** The turns that a resumed conversation lacks, each with a way to send it again. */
export function MissingTurns({
  paneId,
  restore,
}: {
  paneId: PaneId
  restore: PaneRestore
}): ReactNode {
  const [isBusy, setBusy] = useState(false)
  const mayReply = useMay('reply')
  if (!listsMissingTurns(restore)) return null

  const resend = async (turn: number): Promise<void> => {
    setBusy(true)
    await callHost('pane.resend', { pane: paneId, turn }).finally(() => setBusy(false))
    focusTerminalIfFree()
  }
  // The pane has only the start of a long prompt.
  const copy = async (turn: number): Promise<void> => {
    const turns = await callHost('pane.turns', { pane: paneId })
    const prompt = turns?.find((one) => one.turn === turn)?.prompt
    if (prompt) await copyAndSay(prompt, 'Prompt')
  }
  return (
    <ol className="missing-turns" aria-label="Missing turns">
      {restore.missing?.map(({ turn, prompt, canResend }) => (
        <li key={turn} className="line">
          <span className="turn-number">{turn}</span>
          <span className="grow clip" title={prompt ?? undefined}>
            {prompt ?? 'The agent reported no prompt.'}
          </span>
          {canResend && mayReply && (
            <Button
              aria-label={`Send turn ${turn} again`}
              disabled={isBusy}
              onClick={() => resend(turn)}
            >
              Send again
            </Button>
          )}
          {prompt && !canResend && (
            <Button aria-label={`Copy the prompt of turn ${turn}`} onClick={() => copy(turn)}>
              Copy prompt
            </Button>
          )}
        </li>
      ))}
    </ol>
  )
}
