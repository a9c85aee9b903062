import { type Charset, coreOf, createHeadless, writeNow } from './xterm'

const DESIGNATORS = '0A4C5RQKYE6ZH7='
const SLOTS = ['(', ')', '*', '+']
const SHIFTS = ['\x0f', '\x0e', '\x1bn', '\x1bo']

let designators: Map<Charset, string> | undefined

/** xterm keeps a character set's table but not its name, so each name is tried once. */
function designatorOf(charset: Charset): string {
  if (!charset) return 'B'
  if (!designators) {
    const probe = createHeadless({ cols: 2, rows: 1 }, 0)
    designators = new Map()
    for (const designator of DESIGNATORS) {
      writeNow(probe, `\x1b(${designator}`)
      designators.set(coreOf(probe)._charsetService.charsets[0], designator)
    }
    probe.dispose()
  }
  return designators.get(charset) ?? 'B'
}

export function selectCharsets(charsets: Charset[], level: number): string {
  const slots = Array.from(
    charsets,
    (charset, slot) => `\x1b${SLOTS[slot]}${designatorOf(charset)}`,
  )
  return slots.join('') + SHIFTS[level]
}

/** Undoes `selectCharsets`, touching only the slots that it did: xterm saves only those in use. */
export function deselectCharsets(charsets: Charset[]): string {
  return selectCharsets(new Array<Charset>(charsets.length), 0)
}
