// The agents of a power trial, real or stand-ins, and how a user works each of them.
import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type AgentDriver, CORE_AGENTS, DRIVERS } from '../agent-driver'
import { writeFile } from '../files'
import type { Reprise } from '../reprise'

export interface Role {
  /** In the counts. */
  name: string
  agent: string
  driver: AgentDriver
  /** Codex drops an Esc that comes just after its Stop hook, and its screen does not show when. */
  deafAfterTurnMs: number
  submit(reprise: Reprise, pane: string, line: string): Promise<void>
}

export interface Cast {
  /** One pane each, side by side on every disk. */
  roles: Role[]
  /** Call it before the host starts. */
  setUp(reprise: Reprise): void
}

const standIn: Role = {
  name: 'stand-in',
  agent: 'claude',
  driver: {
    ...DRIVERS.claude,
    shell: { ...DRIVERS.claude.shell, approval: null },
    rewind: () => [{ command: '/rewind' }],
    compact: [{ command: '/compact' }],
  },
  deafAfterTurnMs: 0,
  // It needs no pause before Enter.
  submit: (reprise, pane, line) => reprise.type(pane, `${line}\r`),
}

export const STAND_INS: Cast = {
  roles: [standIn, standIn],
  setUp({ machine, env }) {
    const bin = join(machine.home, 'stand-in')
    writeFile(join(bin, 'claude'), readFileSync(new URL('stand-in.cjs', import.meta.url)), 0o755)
    env.PATH = `${bin}:${env.PATH}`
    appendFileSync(join(machine.home, '.profile'), `export PATH='${bin}':$PATH\n`)
  },
}

export const REAL_AGENTS: Cast = {
  roles: CORE_AGENTS.map((agent) => ({
    name: agent,
    agent,
    driver: DRIVERS[agent],
    deafAfterTurnMs: agent === 'codex' ? 1500 : 0,
    submit: (reprise, pane, line) => reprise.enter(pane, line),
  })),
  setUp(reprise) {
    for (const agent of CORE_AGENTS) DRIVERS[agent].shell.setUp?.(reprise.machine)
    const command = ['claude', ...DRIVERS.claude.shell.args]
    reprise.writeSettings({ agents: { claude: { command } } })
  },
}
