import { type PaneId, randomId } from '../../shared/protocol/pane'
import { callHost } from '../host/connection'
import { uncover } from '../ui/cover'
import type { FilePlace } from './paths-in-text'

/** In the user's editor, which gets a split beside the pane if it runs in a terminal. */
export async function openFile(pane: PaneId, place: FilePlace): Promise<void> {
  const argv = await callHost('file.open', { pane, ...place })
  if (!argv) return
  uncover()
  await callHost('pane.create', { id: randomId('p'), argv, split: { pane, direction: 'row' } })
}
