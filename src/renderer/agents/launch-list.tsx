import { ArrowRight, Copy, Terminal } from 'lucide-react'
import type { ReactNode } from 'react'
import type { AgentInfo } from '../../shared/protocol/state'
import { countOf } from '../base/text'
import { agentsOn } from '../host/per-host'
import { activeHost } from '../host/selectors'
import { useHost } from '../host/store'
import { AgentMark } from '../panes/agent-mark'
import { type LaunchChoice, launchChoices } from '../panes/create-pane'
import { arrowKeysAmong } from '../ui/arrow-keys'
import { IconButton } from '../ui/button'
import { copyAndSay } from '../ui/clipboard'

function MissingAgent({ agent }: { agent: AgentInfo }): ReactNode {
  return (
    <div className="launch-row missing">
      <AgentMark agent={agent.id} name={agent.name} />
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
export function LaunchList({ onPick }: { onPick(choice: LaunchChoice | null): void }): ReactNode {
  const agents = useHost((state) => agentsOn(state, activeHost(state)))
  const missing = agents.filter(({ path }) => !path)
  const choices = [...launchChoices(agents), null]
  return (
    <>
      <ul className="launch-list" onKeyDown={arrowKeysAmong('button', 'vertical')}>
        {choices.map((choice) => (
          <li key={`${choice?.agent} ${choice?.launcher}`}>
            <button
              type="button"
              className="launch-row"
              aria-label={`Start ${choice?.label ?? 'Shell'}`}
              data-autofocus
              onClick={() => onPick(choice)}
            >
              {choice ? <AgentMark agent={choice.agent} name={choice.label} /> : <Terminal />}
              <span className="launch-name grow">{choice?.label ?? 'Shell'}</span>
              <ArrowRight className="launch-go" />
            </button>
          </li>
        ))}
      </ul>
      {missing.length > 0 && (
        <details aria-label="Not installed" open={choices.length === 1}>
          <summary className="launch-heading">
            {countOf(missing.length, 'agent')} not installed
          </summary>
          {missing.map((agent) => (
            <MissingAgent key={agent.id} agent={agent} />
          ))}
        </details>
      )}
    </>
  )
}
