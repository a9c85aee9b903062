// Adds and removes Reprise's entry in `plugins.enabled` by splicing config.yaml's text, since
// writing the document out again would reformat it. Each result is parsed and checked.
import { isDeepStrictEqual } from 'node:util'
import { isMap, isNode, isScalar, isSeq, type Node, parseDocument, type YAMLMap } from 'yaml'
import * as z from 'zod'

export const PLUGIN_NAME = 'reprise'

/** What an edit replaced, and with what: enough to take it back exactly. */
export interface Edit {
  removed: string
  inserted: string
}

interface Splice extends Edit {
  at: number
}

interface Config {
  root: Node | null
  enabled: unknown[]
  disabled: unknown[]
  /** Everything else in the config. */
  rest: unknown
}

const Mapping = z.record(z.string(), z.unknown()).catch({})
const List = z.array(z.unknown()).catch([])

function parseConfig(text: string): Config {
  // PyYAML takes these for line ends and this parser does not, so it would edit the wrong place.
  if (/\r(?!\n)/.test(text)) throw new Error('it has lines that end in a lone carriage return')
  // As PyYAML reads it: YAML 1.1, and the last of two equal keys wins.
  const options = { version: '1.1', uniqueKeys: false, logLevel: 'error' } as const
  const document = parseDocument(text, options)
  const [error] = document.errors
  if (error) throw new Error(`it is not valid YAML: ${error.message.split(/:?\r?\n/)[0]}`)
  const { plugins, ...settings } = Mapping.parse(document.toJS())
  const { enabled, ...pluginSettings } = Mapping.parse(plugins)
  return {
    root: document.contents,
    enabled: List.parse(enabled),
    disabled: List.parse(pluginSettings.disabled),
    rest: [settings, pluginSettings],
  }
}

function means(text: string, enabled: unknown[], rest: unknown): boolean {
  try {
    const config = parseConfig(text)
    return isDeepStrictEqual([config.enabled, config.rest], [enabled, rest])
  } catch {
    return false
  }
}

function apply(text: string, { at, removed, inserted }: Splice): string {
  return text.slice(0, at) + inserted + text.slice(at + removed.length)
}

function startOf(node: Node): number {
  return node.range?.[0] ?? 0
}

function endOf(node: Node): number {
  return node.range?.[1] ?? 0
}

function isEmpty(node: unknown): boolean {
  return isScalar(node) && node.value === null
}

function valueIn(map: unknown, key: string): Node | undefined {
  if (!isMap(map)) return undefined
  const value = map.items.findLast((pair) => isScalar(pair.key) && pair.key.value === key)?.value
  return isNode(value) ? value : undefined
}

function lineBreakOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n'
}

function lineStart(text: string, at: number): number {
  return text.lastIndexOf('\n', at - 1) + 1
}

/** Adds lines at the end of a block collection, indented like its own. */
function appendLines(text: string, block: Node | null, lines: string[]): Splice {
  const start = block ? startOf(block) : 0
  const indent = /^ */.exec(text.slice(lineStart(text, start), start))?.[0] ?? ''
  const lastUsed = block ? text.slice(0, endOf(block)).trimEnd().length : text.length
  const at = text.indexOf('\n', lastUsed) + 1 || text.length
  const lineBreak = lineBreakOf(text)
  const opening = /(^|\n)$/.test(text.slice(0, at)) ? '' : lineBreak
  const inserted = opening + lines.map((line) => indent + line + lineBreak).join('')
  return { at, removed: '', inserted }
}

/** Adds an item at the front of `[…]` or `{…}`. */
function prependItem(collection: Node & { items: unknown[] }, item: string): Splice {
  const inserted = collection.items.length > 0 ? `${item}, ` : item
  return { at: startOf(collection) + 1, removed: '', inserted }
}

function fillEmpty(text: string, empty: Node, value: string): Splice {
  const at = startOf(empty)
  const [before, after] = [text[at - 1] === ':' ? ' ' : '', text[at] === '#' ? ' ' : '']
  return { at, removed: text.slice(at, endOf(empty)), inserted: before + value + after }
}

function addKey(text: string, map: YAMLMap, inFlow: string, inBlock: string[]): Splice {
  return map.flow ? prependItem(map, inFlow) : appendLines(text, map, inBlock)
}

function enablingSplice(text: string, root: Node | null): Splice | null {
  const list = `[${PLUGIN_NAME}]`
  const enabledLines = ['enabled:', `  - ${PLUGIN_NAME}`]
  const pluginsLines = ['plugins:', ...enabledLines.map((line) => `  ${line}`)]
  if (root === null || isEmpty(root)) return appendLines(text, null, pluginsLines)
  if (!isMap(root)) return null

  const plugins = valueIn(root, 'plugins')
  if (!plugins) return addKey(text, root, `plugins: {enabled: ${list}}`, pluginsLines)
  if (isEmpty(plugins)) return fillEmpty(text, plugins, `{enabled: ${list}}`)
  if (!isMap(plugins)) return null

  const enabled = valueIn(plugins, 'enabled')
  if (!enabled) return addKey(text, plugins, `enabled: ${list}`, enabledLines)
  if (isEmpty(enabled)) return fillEmpty(text, enabled, list)
  if (!isSeq(enabled)) return null
  if (enabled.flow) return prependItem(enabled, PLUGIN_NAME)
  return appendLines(text, enabled, [`- ${PLUGIN_NAME}`])
}

/** Throws when the text is not YAML. Being disabled wins, as it does in Hermes. */
export function pluginState(text: string): 'enabled' | 'disabled' | 'absent' {
  const { enabled, disabled } = parseConfig(text)
  if (disabled.includes(PLUGIN_NAME)) return 'disabled'
  return enabled.includes(PLUGIN_NAME) ? 'enabled' : 'absent'
}

export function enablePlugin(text: string): { text: string; edit: Edit } {
  const { root, enabled, rest } = parseConfig(text)
  const splice = enablingSplice(text, root)
  const edited = splice ? apply(text, splice) : text
  const wanted = [
    [PLUGIN_NAME, ...enabled],
    [...enabled, PLUGIN_NAME],
  ]
  if (!splice || !wanted.some((list) => means(edited, list, rest))) {
    throw new Error(`its plugins.enabled is not a plain list that "${PLUGIN_NAME}" can be added to`)
  }
  return { text: edited, edit: { removed: splice.removed, inserted: splice.inserted } }
}

/** The ways to cut the entry out: with its line, or with the comma on one side of it. */
function cuts(text: string, root: Node | null): string[] {
  const list = valueIn(valueIn(root, 'plugins'), 'enabled')
  const entry =
    isSeq(list) && list.items.find((item) => isScalar(item) && item.value === PLUGIN_NAME)
  if (!isNode(entry)) return []
  const [before, after] = [text.slice(0, startOf(entry)), text.slice(endOf(entry))]
  return [
    before.replace(/[ \t]*- +$/, '') + after.replace(/^[ \t]*\r?\n/, ''),
    before + after.replace(/^\s*, */, ''),
    before.replace(/, *$/, '') + after,
  ].sort((one, other) => one.length - other.length)
}

function reversals(text: string, { removed, inserted }: Edit): string[] {
  const results: string[] = []
  for (let at = text.indexOf(inserted); at >= 0 && inserted; at = text.indexOf(inserted, at + 1)) {
    results.push(apply(text, { at, removed: inserted, inserted: removed }))
  }
  return results
}

/** Takes `edit` back if it is still there to see. Otherwise it cuts out just the entry. */
export function withoutPlugin(text: string, edit: Edit | null): string {
  const { root, enabled, rest } = parseConfig(text)
  const at = enabled.indexOf(PLUGIN_NAME)
  if (at < 0) return text
  const candidates = [...(edit ? reversals(text, edit) : []), ...cuts(text, root)]
  const result = candidates.find((candidate) => means(candidate, enabled.toSpliced(at, 1), rest))
  if (result === undefined) {
    throw new Error(`"${PLUGIN_NAME}" cannot be taken out of plugins.enabled on its own`)
  }
  return withoutPlugin(result, null)
}
