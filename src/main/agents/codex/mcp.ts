import type { McpCommand } from '../descriptor'
import { tomlString } from './config'

/** Codex gives a server only a few of its own variables, and those that `env_vars` names. */
export function withMcp({ argv: [command = '', ...args], env }: McpCommand): string[] {
  const variables = Object.entries(env).map(([name, value]) => `${name}=${tomlString(value)}`)
  const fields = [
    `command=${tomlString(command)}`,
    `args=[${args.map(tomlString).join(',')}]`,
    `env={${variables.join(',')}}`,
    'env_vars=["REPRISE_PANE"]',
  ]
  return ['-c', `mcp_servers.reprise={${fields.join(',')}}`]
}
