import type { ReactNode } from 'react'
import type { AgentInfo, HookState } from '../../shared/protocol/state'
import { callHost } from '../host/connection'
import { agentsOn, onHost, shortFolder } from '../host/per-host'
import { activeHost } from '../host/selectors'
import { useHost } from '../host/store'
import { Button } from '../ui/button'
import { Modal } from '../ui/modal'
import { openDialog } from '../ui/view-store'
import { LookAgainButton } from './look-again-button'

const HOOK_WORDS: Record<HookState, string> = {
  'per-launch': 'Followed at each launch. Its config is not changed.',
  installed: 'Followed through an entry in its config, which you allowed.',
  'not-installed': 'Not followed, so its conversations cannot be restored.',
}

function AgentRow({ host, agent }: { host: string; agent: AgentInfo }): ReactNode {
  const { id, name, path, hooks, installHint } = agent
  const program = useHost((state) => path && shortFolder(state, { host, cwd: path }))
  return (
    <li className="line" aria-label={name}>
      <div className="grow stack">
        <strong>{name}</strong>
        <p className="prose">
          {path ? (agent.notResumable ?? HOOK_WORDS[hooks]) : 'Not installed.'}
        </p>
        <code>{program ?? installHint}</code>
      </div>
      {hooks === 'installed' && (
        <Button onClick={() => callHost('hooks.remove', { host, agent: id })}>Withdraw</Button>
      )}
      {hooks === 'not-installed' && path && (
        <Button onClick={() => openDialog({ kind: 'consent', host, agent: id })}>Allow…</Button>
      )}
    </li>
  )
}

export function AgentsDialog(): ReactNode {
  const host = useHost(activeHost)
  const agents = useHost((state) => agentsOn(state, host))
  return (
    <Modal
      title={`Agents${onHost(host)}`}
      description="Reprise follows an agent's sessions in order to bring them back. The settings file can override each agent's command."
      wide
      buttons={<LookAgainButton />}
    >
      <ul className="rows">
        {agents
          .toSorted((a, b) => Number(!a.path) - Number(!b.path))
          .map((agent) => (
            <AgentRow key={agent.id} host={host} agent={agent} />
          ))}
      </ul>
    </Modal>
  )
}
