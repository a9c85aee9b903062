import { ArrowRight, Bot, Copy, Terminal } from 'lucide-react'
import type { ReactNode } from 'react'
import type { AgentInfo } from '../../shared/state'
import { agentsOn } from '../host/per-host'
import { activeHost } from '../host/selectors'
import { useHost } from '../host/store'
import { arrowKeysAmong } from '../ui/arrow-keys'
import { IconButton } from '../ui/button'
import { copyAndSay } from '../ui/clipboard'

function MissingAgent({ agent }: { agent: AgentInfo }): ReactNode {
  return (
    <div className="launch-row missing">
      <Bot />
      <span className="launch-name">{agent.name}</span>
      <code className="grow">{agent.installHint}</code>
      <IconButton
        icon={Copy}
        label={`Copy how to install ${agent.name}`}
        onClick={() => copyAndSay(agent.installHint, 'Install hint')}
      />
    </div>
  )
}

/** The agents found and a shell, then how to install the rest. A shell is picked as null. */
export function LaunchList({ onPick }: { onPick(agent: string | null): void }): ReactNode {
  const agents = useHost((state) => agentsOn(state, activeHost(state)))
  const missing = agents.filter(({ path }) => !path)
  const choices = [...agents.filter(({ path }) => path), { id: null, name: 'Shell' }]
  return (
    <>
      <ul className="launch-list" onKeyDown={arrowKeysAmong('button', 'vertical')}>
        {choices.map(({ id, name }) => (
          <li key={name}>
            <button
              type="button"
              className="launch-row"
              aria-label={`Start ${name}`}
              data-autofocus
              onClick={() => onPick(id)}
            >
              {id ? <Bot /> : <Terminal />}
              <span className="launch-name grow">{name}</span>
              <span className="launch-go">
                Start <ArrowRight />
              </span>
            </button>
          </li>
        ))}
      </ul>
      {missing.length > 0 && (
        <section aria-label="Not installed">
          <h3 className="launch-heading">Not installed</h3>
          {missing.map((agent) => (
            <MissingAgent key={agent.id} agent={agent} />
          ))}
        </section>
      )}
    </>
  )
}
