import { AGENTS } from '../../src/main/agents/registry'
import { DRIVERS } from './agent-driver'
import type { Reprise } from './reprise'

/** Starts the agent so that it asks before it runs a command. @returns its pane */
export async function openAgent(reprise: Reprise, agent: string, prompt?: string): Promise<string> {
  const { shell } = DRIVERS[agent]
  shell.setUp?.(reprise.machine)
  const command = [...AGENTS[agent].defaultCommand, ...(shell.args ?? [])]
  reprise.writeSettings({ agents: { [agent]: { command } } })
  await reprise.start()
  await reprise.json('hooks', 'install', agent)
  const pane = await reprise.open(undefined, { agent, prompt })
  if (prompt) return pane
  await reprise.untilReady(pane)
  // Some agents unpack themselves as they first start. That is set-up, not a turn.
  await reprise.machine.disk?.flush()
  return pane
}
