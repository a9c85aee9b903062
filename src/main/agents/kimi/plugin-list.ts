// Reprise's entry in `plugins/installed.json`. The text around it is never touched.
import { findNodeAtLocation, getNodeValue, type Node, parseTree } from 'jsonc-parser'

export const PLUGIN_ID = 'reprise'
/** Kimi's own writes are indented, so a list that reads like this was made by Reprise. */
export const NEW_LIST = '{"version":1,"plugins":[]}\n'

function pluginsIn(text: string): Node {
  // Kimi allows no comments or trailing commas, which the tree would let pass.
  JSON.parse(text)
  const root = parseTree(text)
  const plugins = root && findNodeAtLocation(root, ['plugins'])
  if (plugins?.type !== 'array') throw new Error('it has no list of plugins')
  return plugins
}

function isOurs(entry: Node): boolean {
  return findNodeAtLocation(entry, ['id'])?.value === PLUGIN_ID
}

export function entryIn(text: string): { root?: unknown; enabled?: unknown } | null {
  const entry = pluginsIn(text).children?.find(isOurs)
  return entry ? getNodeValue(entry) : null
}

export function withoutEntry(text: string): string {
  const entries = pluginsIn(text).children ?? []
  const index = entries.findIndex(isOurs)
  const [before, entry, after] = [entries[index - 1], entries[index], entries[index + 1]]
  if (!entry) return text
  const end = entry.offset + entry.length
  if (after) return text.slice(0, entry.offset) + text.slice(text.indexOf(',', end) + 1)
  return text.slice(0, before ? before.offset + before.length : entry.offset) + text.slice(end)
}

export function withEntry(text: string, root: string): string {
  if (entryIn(text)?.root === root) return text
  const others = withoutEntry(text)
  const { offset, children = [] } = pluginsIn(others)
  const installedAt = new Date().toISOString()
  const entry = { id: PLUGIN_ID, root, source: 'local-path', enabled: true, installedAt }
  const addition = JSON.stringify(entry) + (children.length > 0 ? ',' : '')
  return others.slice(0, offset + 1) + addition + others.slice(offset + 1)
}
