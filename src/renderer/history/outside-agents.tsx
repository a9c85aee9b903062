// Agents that are running in other terminals, each with the offer to move it into a pane.
import { type ReactNode, useEffect, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { OutsideAgent } from '../../shared/protocol/history'
import { messageOf } from '../../shared/protocol/messages'
import { randomId } from '../../shared/protocol/pane'
import { commandLine } from '../base/text'
import { askHost, callHost } from '../host/connection'
import { folderWithHost, isReachable, needsConsent } from '../host/per-host'
import { describePane, hostNames } from '../host/selectors'
import { hostState, useHost } from '../host/store'
import { RefusableButton } from '../ui/button'
import { Modal } from '../ui/modal'
import { openDialog } from '../ui/view-store'

const POLL_MS = 3000

/** For each host that has answered: its agents, or why it could not tell. */
type Found = Record<string, OutsideAgent[] | string>

function useOutsideAgents(): { agents: OutsideAgent[]; failures: string[]; isWaiting: boolean } {
  const hosts = useHost(
    useShallow((state) => hostNames(state).filter((host) => isReachable(state, host))),
  )
  const [found, setFound] = useState<Found>({})
  useEffect(() => {
    let isWanted = true
    const poll = async (host: string): Promise<void> => {
      if (!isWanted) return
      const answer = await askHost('adopt.list', { host }).catch(messageOf)
      if (isWanted) setFound((before) => ({ ...before, [host]: answer }))
      setTimeout(poll, POLL_MS, host)
    }
    for (const host of hosts) void poll(host)
    return () => {
      isWanted = false
    }
  }, [hosts])
  const answers = hosts.map((host) => found[host])
  return {
    agents: answers.flatMap((answer) => (Array.isArray(answer) ? answer : [])),
    failures: answers.filter((answer) => typeof answer === 'string'),
    isWaiting: answers.includes(undefined),
  }
}

function OutsideRow({ outside }: { outside: OutsideAgent }): ReactNode {
  const { host, agent, pid, sessionId, cwd, argv, refusal } = outside
  const label = useHost((state) => describePane(state, agent, outside.title ?? ''))
  const folder = useHost((state) => cwd && folderWithHost(state, { host, cwd }))
  const [isMoving, setMoving] = useState(false)
  const start = async (): Promise<void> => {
    setMoving(true)
    if (!(await callHost('adopt.move', { host, pid, sessionId, paneId: randomId('p') })))
      setMoving(false)
  }
  const move = (): void =>
    needsConsent(hostState(), host, agent)
      ? openDialog({ kind: 'consent', host, agent, start })
      : void start()
  return (
    <li className="line">
      <div className="grow">
        <p className="clip">{label}</p>
        <p className="aside clip">
          {[folder, argv && commandLine(argv), `process ${pid}`].filter(Boolean).join(' · ')}
        </p>
        {refusal && <p className="aside prose">{refusal}</p>}
      </div>
      <RefusableButton refusal={refusal} disabled={isMoving} onClick={move}>
        {isMoving ? 'Moving…' : 'Stop and resume here'}
      </RefusableButton>
    </li>
  )
}

function OutsideRows({ agents }: { agents: OutsideAgent[] }): ReactNode {
  return (
    <ul className="rows" aria-label="Agents outside Reprise">
      {agents.map((outside) => (
        <OutsideRow key={`${outside.host} ${outside.pid}`} outside={outside} />
      ))}
    </ul>
  )
}

/** For the start page. It takes no room when there are none. */
export function OutsideAgentsOffer(): ReactNode {
  const { agents } = useOutsideAgents()
  if (agents.length === 0) return null
  return (
    <>
      <h2 className="launch-heading">Running in other terminals</h2>
      <OutsideRows agents={agents} />
    </>
  )
}

export function OutsideAgentsDialog(): ReactNode {
  const { agents, failures, isWaiting } = useOutsideAgents()
  const none = isWaiting ? 'Looking…' : 'No agent is running in another terminal.'
  return (
    <Modal
      wide
      title="Move agents in"
      description="An idle agent in tmux or another terminal can be stopped there and resumed in a pane, with its conversation, folder and flags."
    >
      {agents.length > 0 ? (
        <OutsideRows agents={agents} />
      ) : (
        failures.length === 0 && <p className="inset aside">{none}</p>
      )}
      {failures.map((failure) => (
        <p key={failure} className="prose tone-error">
          {failure}
        </p>
      ))}
    </Modal>
  )
}
