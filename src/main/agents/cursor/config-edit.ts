// Puts Reprise's entries into the text of `hooks.json`, and takes exactly those bytes out again.
import { findNodeAtLocation, type Node, type ParseError, parseTree } from 'jsonc-parser'
import { standingForward } from '../../platform/programs'
import { hookEvents } from './events'

/** On Windows, Cursor runs hooks in PowerShell, or in bash if Git Bash started it. */
const COMMAND = standingForward('any')
const ENTRY = JSON.stringify({ command: COMMAND, timeout: 5 })
/** Two spaces mark a key that Reprise added, so that an empty key of the user's is left alone. */
const OWN_COLON = ':  '
/** A file that Reprise made, without the hooks. The space tells it from a user's empty object. */
export const NEW_FILE = '{ \n}\n'

type Path = string[]

function nodeAt(text: string, path: Path): Node | undefined {
  const errors: ParseError[] = []
  const root = parseTree(text, errors, { allowTrailingComma: true })
  if (errors.length > 0 || root?.type !== 'object') throw new Error('it is not a JSON object')
  return findNodeAtLocation(root, path)
}

function entryIn(text: string, event: string): Node | undefined {
  return nodeAt(text, ['hooks', event])?.children?.find(
    (entry) => findNodeAtLocation(entry, ['command'])?.value === COMMAND,
  )
}

function leadOf(text: string, path: Path): string {
  return (text.includes('\r\n') ? '\r\n' : '\n') + '  '.repeat(path.length)
}

function prepend(text: string, path: Path, type: 'object' | 'array', piece: string): string {
  const parent = nodeAt(text, path)
  if (parent?.type !== type) throw new Error(`"${path.join('.')}" is not an ${type}`)
  const at = parent.offset + 1
  return text.slice(0, at) + piece + (parent.children?.length ? ',' : '') + text.slice(at)
}

function withKey(text: string, path: Path, value: string): string {
  if (nodeAt(text, path)) return text
  const piece = `${leadOf(text, path)}"${path.at(-1)}"${OWN_COLON}${value}`
  return prepend(text, path.slice(0, -1), 'object', piece)
}

const UP_TO_COMMA = /^(\s|\/\/.*\n|\/\*([^*]|\*(?!\/))*\*\/)*,/

/** Removes a node and one comma beside it, on whichever side the user's edits have left a comma. */
function without(text: string, node: Node, lead = ''): string {
  const endOf = ({ offset, length }: Node): number => offset + length
  const dropComma = (rest: string): string => rest.replace(UP_TO_COMMA, (gap) => gap.slice(0, -1))
  const start = node.offset - (text.endsWith(lead, node.offset) ? lead.length : 0)
  const [before, after] = [text.slice(0, start), text.slice(endOf(node))]
  const previous = node.parent?.children?.findLast(({ offset }) => offset < node.offset)
  if (!previous || UP_TO_COMMA.test(after)) return before + dropComma(after)
  return before.slice(0, endOf(previous)) + dropComma(before.slice(endOf(previous))) + after
}

function withoutOwnKey(text: string, path: Path): string {
  const value = nodeAt(text, path)
  const isOwn = value && text.endsWith(`"${OWN_COLON}`, value.offset) && !value.children?.length
  return isOwn && value.parent ? without(text, value.parent, leadOf(text, path)) : text
}

export function hasHooks(text: string): boolean {
  return hookEvents.names.every((event) => entryIn(text, event))
}

export function addHooks(original: string): string {
  let text = withKey(withKey(original, ['hooks'], '{}'), ['version'], '1')
  if (nodeAt(text, ['version'])?.value !== 1) throw new Error('its version is not 1')
  for (const event of hookEvents.names) {
    if (entryIn(text, event)) continue
    text = prepend(withKey(text, ['hooks', event], '[]'), ['hooks', event], 'array', ENTRY)
  }
  return text
}

export function removeHooks(original: string): string {
  let text = original
  for (const event of hookEvents.names.toReversed()) {
    for (let entry = entryIn(text, event); entry; entry = entryIn(text, event))
      text = without(text, entry)
    text = withoutOwnKey(text, ['hooks', event])
  }
  // Hooks that the user has added since still need the version.
  if (text === original || nodeAt(text, ['hooks'])?.children?.length) return text
  return withoutOwnKey(withoutOwnKey(text, ['version']), ['hooks'])
}
