// Reads a colour scheme of Ghostty or iTerm2.
import { parse as parsePropertyList } from 'plist'
import * as z from 'zod'
import { describeIssues } from '../../../shared/protocol/fields'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import { OWN_PALETTES, type Palette, themeOf } from '../../../shared/terminal/schemes'
import { decodeText } from '../../base/text'

/** By `foreground`, `background`, `cursor`, or the number of a colour. */
type Found = Map<string, string>

const GHOSTTY_KEYS = new Map([
  ['foreground', 'foreground'],
  ['background', 'background'],
  ['cursor-color', 'cursor'],
])
const ITERM_KEYS = [
  ...['Foreground', 'Background', 'Cursor'].map((name) => [name.toLowerCase(), `${name} Color`]),
  ...Array.from({ length: 16 }, (_, number) => [String(number), `Ansi ${number} Color`]),
]

/** A wide gamut can take a part a little outside 0 to 1. */
const part = z.coerce.number().transform((share) =>
  Math.round(255 * Math.min(1, Math.max(0, share)))
    .toString(16)
    .padStart(2, '0'),
)
const itermColour = z.object({
  'Red Component': part,
  'Green Component': part,
  'Blue Component': part,
})

function fromGhostty(text: string): Found {
  const found: Found = new Map()
  for (const [index, line] of text.split(/\r\n|\r|\n/).entries()) {
    const [, key = '', given = ''] = /^\s*([\w-]+)\s*=(.*)$/.exec(line) ?? []
    const value = given.trim().replace(/^"(.*)"$/, '$1')
    const [, number, colour = value] = (key === 'palette' && /^(\d+)\s*=\s*(.*)$/.exec(value)) || []
    const slot = key === 'palette' ? String(Number(number)) : GHOSTTY_KEYS.get(key)
    // An empty value means the default, and a cursor may take its colour from the cell under it.
    if (!slot || value === '' || value.startsWith('cell-')) continue
    const [, digits] = /^#?([\da-f]{6}|[\da-f]{3})$/i.exec(colour) ?? []
    if (!digits || slot === 'NaN')
      throw new Error(
        `line ${index + 1} must give a colour such as #1a2b3c, and has "${value.slice(0, 40)}"`,
      )
    found.set(slot, `#${digits.length === 3 ? digits.replace(/./g, '$&$&') : digits}`.toLowerCase())
  }
  return found
}

function fromIterm(file: string | Uint8Array): Found {
  const entries = z.record(z.string(), z.unknown()).catch({}).parse(parsePropertyList(file))
  const found: Found = new Map()
  for (const [slot = '', key = ''] of ITERM_KEYS) {
    const entry = entries[key] ?? entries[`${key} (Dark)`]
    if (entry === undefined) continue
    const read = itermColour.safeParse(entry)
    if (!read.success) throw new Error(`${key}: ${describeIssues(read.error)}`)
    found.set(slot, `#${Object.values(read.data).join('')}`)
  }
  return found
}

function coloursIn(bytes: Uint8Array): Found {
  const text = decodeText(bytes).trimStart()
  if (text.startsWith('bplist')) return fromIterm(bytes)
  return text.startsWith('<') ? fromIterm(text) : fromGhostty(decodeText(bytes))
}

/** Colours that the file leaves out are Reprise's own. */
export function readScheme(fileName: string, bytes: Uint8Array): Palette {
  try {
    const found = coloursIn(bytes)
    const [foreground, background] = [found.get('foreground'), found.get('background')]
    if (!foreground || !background)
      throw new Error(`it has no ${background ? 'foreground' : 'background'} colour`)
    if (foreground === background) throw new Error('its text has the colour of its background')
    const ansi = OWN_PALETTES[themeOf({ background })].ansi.map(
      (own, number) => found.get(String(number)) ?? own,
    )
    return { foreground, background, cursor: found.get('cursor') ?? foreground, ansi }
  } catch (error) {
    throw new HostError(
      'invalid',
      `"${fileName}" cannot be used as a colour scheme of Ghostty or iTerm2: ${messageOf(error)}. Nothing was changed.`,
    )
  }
}
