import type { ReactNode } from 'react'
import type { AgentInfo, HookState } from '../../shared/state'
import { callHost } from '../host/connection'
import { useHost } from '../host/store'
import { Button } from '../ui/button'
import { Modal } from '../ui/modal'
import { withTilde } from '../ui/text'
import { openDialog } from '../ui/view-store'
import { LookAgainButton } from './look-again-button'

const HOOK_WORDS: Record<HookState, string> = {
  'per-launch': 'Followed at each launch. Its config is not changed.',
  installed: 'Followed through an entry in its config, which you allowed.',
  'not-installed': 'Not followed, so its conversations cannot be restored.',
}

function AgentRow({ agent }: { agent: AgentInfo }): ReactNode {
  const home = useHost((state) => state.info.home)
  const { id, name, path, hooks, installHint } = agent
  return (
    <li className="line" aria-label={name}>
      <div className="grow stack">
        <strong>{name}</strong>
        <p className="prose">{path ? HOOK_WORDS[hooks] : 'Not installed.'}</p>
        <code>{path ? withTilde(path, home) : installHint}</code>
      </div>
      {hooks === 'installed' && (
        <Button onClick={() => callHost('hooks.remove', { agent: id })}>Withdraw</Button>
      )}
      {hooks === 'not-installed' && path && (
        <Button onClick={() => openDialog({ kind: 'consent', agent: id })}>Allow…</Button>
      )}
    </li>
  )
}

export function AgentsDialog(): ReactNode {
  const agents = useHost((state) => state.agents)
  return (
    <Modal
      title="Agents"
      description="Reprise follows an agent's sessions in order to bring them back. The settings file can override each agent's command."
      wide
      buttons={<LookAgainButton />}
    >
      <ul className="rows">
        {agents.map((agent) => (
          <AgentRow key={agent.id} agent={agent} />
        ))}
      </ul>
    </Modal>
  )
}
