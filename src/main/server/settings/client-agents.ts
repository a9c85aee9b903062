// Custom agents that a client has described to this host. They are stored, since a host restores
// its panes with no client connected.

import * as z from 'zod'
import { describeIssues } from '../../../shared/protocol/fields'
import { type CustomAgent, customAgentsSchema } from '../../agents/custom/definition'
import { parseJson, textOrEmpty } from '../../agents/kit/files'
import { writePrivateFile } from '../../base/files'

const stored = z.object({ version: z.literal(1), agents: z.unknown() })
const byId = z.record(z.string(), z.unknown())

/** Checks each description by itself, so that a bad one costs no other. */
function sortOut(given: unknown): { agents: Record<string, CustomAgent>; problems: string[] } {
  const all = byId.safeParse(given)
  if (!all.success) return { agents: {}, problems: [describeIssues(all.error)] }
  const results = Object.entries(all.data).map(([id, agent]) =>
    customAgentsSchema.safeParse({ [id]: agent }),
  )
  return {
    agents: Object.assign({}, ...results.map(({ data }) => data)),
    problems: results.flatMap(({ error }) => (error ? describeIssues(error) : [])),
  }
}

export function readClientAgents(file: string): Record<string, CustomAgent> {
  return sortOut(parseJson(textOrEmpty(file), stored)?.agents).agents
}

/**
 * Another client's agents stay, and so does one that a record may still need.
 * @returns what is wrong with those that were left out
 */
export function addClientAgents(file: string, given: unknown): string[] {
  const { agents, problems } = sortOut(given)
  writePrivateFile(
    file,
    JSON.stringify({ version: 1, agents: { ...readClientAgents(file), ...agents } }),
  )
  return problems
}
