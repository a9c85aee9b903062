// Agents resume before a window has sent its colours, and some ask for them only once.
import { rowOf } from '../../../shared/protocol/methods'
import { parseJson, textOrEmpty, writeIfChanged } from '../../agents/kit/files'
import { DEFAULT_COLOURS } from './colours'
import type { TerminalColours } from './contract'

export function lastColours(file: string): TerminalColours {
  try {
    return (
      (parseJson(
        textOrEmpty(file),
        rowOf('terminal.setColours').params,
      ) as TerminalColours | null) ?? DEFAULT_COLOURS
    )
  } catch {
    return DEFAULT_COLOURS
  }
}

export function keepColours(file: string, colours: TerminalColours): void {
  try {
    writeIfChanged(file, JSON.stringify(colours))
  } catch {
    // The next start answers with older colours, until its window opens.
  }
}
