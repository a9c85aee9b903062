// For a layout's `tookBack`: what a log and its copy hold.
import type { Fields } from '../loose-json'
import type { Shortfall } from './layout'
import { fieldsIn, withLog } from './log-bytes'

/** What `pick` takes from each line from a position on. A damaged line is passed as null. */
export function pickFrom<T>(file: string, from: number, pick: (line: Fields | null) => T[]): T[] {
  return withLog(file, (log) => {
    const picked: T[] = []
    for (const line of log.lines(from)) picked.push(...pick(fieldsIn(line)))
    return picked
  })
}

function firstLineOf(file: string): Fields | null {
  return withLog(file, (log) => {
    const [first] = log.lines(0)
    return first ? fieldsIn(first) : null
  })
}

/** Whether the log's first line states a version of the format, and not the copy's. */
export function hasOtherVersion({ file, copy }: Shortfall, field: string): boolean {
  const version = firstLineOf(file)?.[field]
  const keptHeader = firstLineOf(copy)
  return version !== undefined && keptHeader !== null && version !== keptHeader[field]
}
