// The MCP tools: one for each row of the table of methods that has a `tool`.
import * as z from 'zod'
import type { HostClient } from '../../../shared/protocol/client'
import { METHODS, type Method, rowOf } from '../../../shared/protocol/methods'
import { randomId } from '../../../shared/protocol/pane'

export interface Tool {
  name: string
  description: string
  inputSchema: z.ZodObject
  isReadOnly: boolean
  call(client: HostClient, input: Record<string, unknown>): Promise<unknown>
}

function toolOf(method: Method): Tool[] {
  const { about, role, params, tool } = rowOf(method)
  if (!tool || !(params instanceof z.ZodObject)) return []
  const { given, defaults = {}, newIds = {} } = tool
  const shape = Object.entries(given).map(([name, meaning]) => {
    const field: z.ZodType = params.shape[name]
    return [name, (name in defaults ? field.default(defaults[name]) : field).describe(meaning)]
  })
  return [
    {
      name: method.replace(/\.|(?=[A-Z])/g, '_').toLowerCase(),
      description: [about, tool.advice].filter(Boolean).join(' '),
      inputSchema: z.strictObject(Object.fromEntries(shape)),
      isReadOnly: role === 'watch',
      call(client, input) {
        const ids = Object.entries(newIds).map(([name, kind]) => [name, randomId(kind)])
        return client.call(method, { ...input, ...Object.fromEntries(ids) })
      },
    },
  ]
}

export const TOOLS: Tool[] = (Object.keys(METHODS) as Method[]).flatMap(toolOf)
