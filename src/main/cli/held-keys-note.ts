// What `reprise attach` draws over a pane whose host is holding its keys.
import type { Pane } from '../../shared/protocol/pane'
import { printable } from './stderr'

/** Over the first row, leaving the cursor and its attributes as they were. */
export function overFirstRow(text: string): string {
  return `\x1b7\x1b[?6l\x1b[?7l\x1b[H\x1b(B\x0f\x1b[m\x1b[2K\x1b[7m${text}\x1b8`
}

/** Empty when there is nothing to tell. */
export function heldKeysNote(keys: Pane['keys'], columns: number): string {
  // A 0.1.0 remote's screen does not say so itself.
  if (keys?.route === 'refused' && !keys.text)
    return overFirstRow(printable(keys.message).slice(0, columns))
  if (!keys?.text) return ''
  const isOnItsWay = keys.route === 'held' || keys.route === 'wakes'
  const label = isOnItsWay ? 'Held for the agent: ' : 'Not sent yet: '
  const characters = [...printable(keys.text.replace(/\s/g, ' '))]
  return overFirstRow(label + characters.slice(-Math.max(1, columns - label.length - 1)).join(''))
}
