import { createRequire } from 'node:module'
import { join } from 'node:path'
import type { Command } from 'commander'
import { VERSION } from '../../machine/host/version'
import { bundleDir, connect, verb } from '../support'

export function addMcpVerb(program: Command): void {
  verb(program, 'mcp', "serve Reprise's tools to an agent, over standard input and output").action(
    async () => {
      const file = join(bundleDir, 'mcp.cjs')
      const { serve }: typeof import('./server') = createRequire(file)(file)
      await serve({ version: VERSION, ownPane: process.env.REPRISE_PANE, connect })
    },
  )
}
