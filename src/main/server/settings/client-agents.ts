// Custom agents that a client has described to this host. They are stored, since a host restores
// its panes with no client connected.

import * as z from 'zod'
import { type CustomAgent, customAgentsSchema } from '../../agents/custom/definition'
import { parseJson, textOrEmpty } from '../../agents/kit/files'
import { writePrivateFile } from '../../base/files'

const stored = z.object({ version: z.literal(1), agents: customAgentsSchema })

export function readClientAgents(file: string): Record<string, CustomAgent> {
  return parseJson(textOrEmpty(file), stored)?.agents ?? {}
}

/** Another client's agents stay, and so does one that a record may still need. */
export function addClientAgents(file: string, agents: Record<string, CustomAgent>): void {
  writePrivateFile(
    file,
    JSON.stringify({ version: 1, agents: { ...readClientAgents(file), ...agents } }),
  )
}
