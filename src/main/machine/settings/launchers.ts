// Named ways to start an agent, for the new-pane menu.

import { isAbsolute, resolve } from 'node:path'
import * as z from 'zod'
import type { AgentDescriptor, Container } from '../../agents/descriptor'
import { commandSchema } from '../../agents/words'
import { withHome } from '../../base/home'

export const launcherSchema = z
  .strictObject({
    agent: z.string(),
    /** In place of the agent's usual command. */
    command: commandSchema.optional(),
    args: commandSchema.optional(),
    env: z
      .record(
        z.string().regex(/^[A-Za-z_]\w*$/, "must be a variable's name"),
        z.string().transform((text) => withHome(text)),
      )
      .optional(),
    /** Runs the words that follow it in a container. */
    prefix: commandSchema.optional(),
    /** The folder on this machine that the container has as its home. */
    home: z
      .string()
      .transform((text) => withHome(text))
      .refine(isAbsolute, 'must be a full path')
      .optional(),
    homeInside: z.string().startsWith('/', 'must be a full path').optional(),
  })
  .refine(({ prefix, home, homeInside }) => (prefix ? home : !home && !homeInside), {
    path: ['home'],
    message: 'goes together with "prefix"',
  })

export type NamedLauncher = z.infer<typeof launcherSchema>

export function containerOf({ prefix, home, homeInside }: NamedLauncher): Container | undefined {
  return prefix && home
    ? { prefix, home: resolve(home), homeInside: homeInside ?? resolve(home) }
    : undefined
}

/** As one command, with its variables in front. */
export function launcherCommand(
  launcher: NamedLauncher,
  agent: AgentDescriptor,
  usual: string[],
): string[] {
  const { command = usual, args = [], env = {} } = launcher
  const container = containerOf(launcher)
  // This machine's stores mean nothing in there.
  const inContainer = container
    ? ['env', ...agent.variables.store.flatMap((name) => ['-u', name]), `HOME=${container.home}`]
    : []
  return [
    ...inContainer,
    ...Object.entries(env).map(([name, value]) => `${name}=${value}`),
    ...command,
    ...args,
  ]
}
