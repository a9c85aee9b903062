// The page for a phone, and for any device that may not do everything.
import '../app/app.css'
import '../panes/panes.css'
import './phone.css'
import { createRoot } from 'react-dom/client'
import { markAsPhonePage } from '../base/page-kind'
import { showError } from '../base/toast-store'
import { bridge } from '../host/bridge'
import { followLink } from '../host/connection'
import { showPanesWith } from '../panes/create-pane'
import { loadDrafts } from '../prompts/drafts'
import { followTheme } from '../theme/theme'
import { Phone } from './phone'
import { followOpenedPanes, goToPane } from './route'

markAsPhonePage()
followTheme()
showPanesWith(goToPane)
loadDrafts().catch((error) => showError(`Your unsent prompts could not be read (${error}).`))
bridge.onEvent((event) => {
  if (event.kind === 'link') followLink(event.status)
  if (event.kind === 'show-pane') goToPane(event.paneId)
  if (event.kind === 'problem') showError(event.message)
})
followOpenedPanes()
void bridge.connect()

const root = document.getElementById('root')
if (root) createRoot(root).render(<Phone />)
