import { LOCAL_HOST } from '../../shared/protocol/state'
import type { AppEvent } from '../../shared/window/bridge'
import { showError } from '../base/toast-store'
import { acceptsCommand } from '../commands/keyboard'
import { runCommand } from '../commands/run-command'
import { followLink } from '../host/connection'
import { showPane } from '../panes/create-pane'
import { openFolder } from '../panes/open-folder'
import { openDialog } from '../ui/view-store'

export function handleAppEvent(event: AppEvent): void {
  switch (event.kind) {
    case 'link':
      followLink(event.status)
      break
    case 'command':
      if (acceptsCommand(event.command)) runCommand(event.command)
      break
    case 'open-folder':
      void openFolder(LOCAL_HOST, event.folder)
      break
    case 'show-pane':
      void showPane(event.paneId)
      break
    case 'problem':
      showError(event.message)
      break
    case 'confirm-quit':
      openDialog({ kind: 'quit' })
      break
  }
}
