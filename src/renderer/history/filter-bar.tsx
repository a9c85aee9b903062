import { ChevronDown } from 'lucide-react'
import type { ReactNode } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { LOCAL_HOST } from '../../shared/protocol/state'
import { onHost } from '../host/per-host'
import { allWorkspaces, hostNames } from '../host/selectors'
import { useHost } from '../host/store'
import { ButtonMenu, type MenuEntry } from '../ui/menu'
import { setFilters, useHistory } from './history-store'

interface FilterProps {
  name: 'workspaceId' | 'agent' | 'host'
  noun: string
  choices: [value: string, label: string][]
}

function Filter({ name, noun, choices }: FilterProps): ReactNode {
  const value = useHistory((store) => store[name])
  const chosen = choices.find(([one]) => one === value)?.[1]
  const entries = (): MenuEntry[] => [
    { label: `Any ${noun.toLowerCase()}`, run: () => setFilters({ [name]: null }) },
    'separator',
    ...choices.map(([one, label]) => ({ label, run: () => setFilters({ [name]: one }) })),
  ]
  return (
    <ButtonMenu entries={entries}>
      <button
        type="button"
        className="history-filter"
        aria-label={`${noun}: ${chosen ?? 'any'}`}
        data-set={chosen !== undefined}
      >
        <span className="clip">{chosen ?? noun}</span>
        <ChevronDown />
      </button>
    </ButtonMenu>
  )
}

export function FilterBar(): ReactNode {
  const workspaces = useHost(useShallow(allWorkspaces))
  const agents = useHost((state) => state.agents)
  const hosts = useHost(useShallow(hostNames))
  return (
    <div className="history-filters">
      {workspaces.length > 0 && (
        <Filter
          name="workspaceId"
          noun="Workspace"
          choices={workspaces.map(({ id, name, host }) => [id, name + onHost(host)])}
        />
      )}
      <Filter
        name="agent"
        noun="Agent"
        choices={agents
          .filter(({ notResumable }) => !notResumable)
          .map(({ id, name }) => [id, name])}
      />
      {hosts.length > 1 && (
        <Filter
          name="host"
          noun="Host"
          choices={hosts.map((host) => [host, host === LOCAL_HOST ? 'This machine' : host])}
        />
      )}
    </div>
  )
}
