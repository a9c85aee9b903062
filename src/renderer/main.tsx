import { noteRecentFolders } from './panes/open-folder'
import './terminal/terminal-styles'
import './theme/common-styles'
import { createRoot } from 'react-dom/client'
import { App } from './app/app'
import { handleAppEvent } from './app/app-events'
import { showError } from './base/toast-store'
import { listenForShortcuts } from './commands/keyboard'
import { bridge } from './host/bridge'
import { askHost } from './host/connection'
import { markSeenPanes } from './inbox/unread'
import { loadDrafts } from './prompts/drafts'
import { focusTerminalIfFree } from './terminal/focus'
import { loadTerminalFont } from './terminal/font'
import { keepTerminalsInStep } from './terminal/registry'
import { followTheme } from './theme/theme'
import { setFocusHome } from './ui/return-focus'
import { watchTyping } from './ui/typing'

document.documentElement.classList.toggle('mac', bridge.isMac && bridge.desktop !== undefined)
followTheme()
keepTerminalsInStep()
setFocusHome(focusTerminalIfFree)
listenForShortcuts()
watchTyping()
markSeenPanes()
noteRecentFolders()
loadDrafts().catch((error) => showError(`Your unsent prompts could not be read (${error}).`))
// With no host there is no link to wake.
addEventListener('online', () => askHost('remote.wake', {}).catch(() => {}))
bridge.onEvent(handleAppEvent)
void bridge.connect()

await loadTerminalFont()
const root = document.getElementById('root')
if (root) createRoot(root).render(<App />)
