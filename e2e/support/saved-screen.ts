import { ScrollbackFiles } from '../../src/main/machine/store/scrollback'
import { savedText } from '../../src/main/machine/terminal/saved-screen'
import type { Reprise } from './reprise'

/** What a power cut now would leave of a pane's screen. */
export function savedScreenOf({ paths }: Reprise, paneId: string): string {
  const bytes = new ScrollbackFiles(paths.scrollback).read(paneId)
  return bytes ? Buffer.from(savedText(bytes)).toString() : ''
}
