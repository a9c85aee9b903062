import { LOCAL_HOST } from '../../shared/protocol/state'
import { bridge } from '../host/bridge'
import { openDialog } from './view-store'

/** With the system's own dialog where that shows the host's folders, and otherwise with Reprise's. */
export async function chooseFolder(
  host: string,
  choose: (folder: string) => Promise<unknown>,
): Promise<void> {
  if (host !== LOCAL_HOST || !bridge.desktop)
    return openDialog({ kind: 'remote-folder', host, choose })
  const folder = await bridge.desktop.pickFolder()
  if (folder) await choose(folder)
}
