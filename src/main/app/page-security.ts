// The page shows text that agents and programs wrote, so it is given nothing it does not need.

import { app, protocol, session } from 'electron'
import { PAGE_POLICY } from '../../shared/window/page-policy'
import { holdPageFiles, pageFile } from './page-files'

// A scheme of its own, because under file: the policy's 'self' would mean every file on disk.
const SCHEME = 'reprise'
/** `npm run dev` serves the page itself, to reload it as it is edited. */
const devPage = app.isPackaged ? '' : app.commandLine.getSwitchValue('dev-page')
export const PAGE_URL = devPage || `${SCHEME}://app/index.html`

/** Time for a response to leave this thread. */
const SERVED_AFTER_MS = 20

const CONTENT_SECURITY_POLICY = PAGE_POLICY.join('; ')

async function servePageFile(request: Request): Promise<Response> {
  const file = await pageFile(new URL(request.url).pathname)
  if (!file) return new Response(null, { status: 404 })
  return new Response(file.body, {
    headers: { 'Content-Type': file.type, 'Content-Security-Policy': CONTENT_SECURITY_POLICY },
  })
}

/** Electron takes these only before the app is ready. */
export function declarePageRules(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ])
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-navigate', (event) => event.url === devPage || event.preventDefault())
    contents.on('will-attach-webview', (event) => event.preventDefault())
    contents.setWindowOpenHandler(() => ({ action: 'deny' }))
  })
}

/** @returns a promise that settles once the page has the files that it starts with */
export function servePage(): Promise<void> {
  const served = Promise.withResolvers<void>()
  let quiet: NodeJS.Timeout | undefined
  protocol.handle(SCHEME, async (request) => {
    const response = await servePageFile(request)
    clearTimeout(quiet)
    if (request.url !== PAGE_URL) quiet = setTimeout(served.resolve, SERVED_AFTER_MS)
    return response
  })
  const { defaultSession } = session
  defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false))
  defaultSession.setPermissionCheckHandler(() => false)
  defaultSession.on('will-download', (event) => event.preventDefault())
  // Chromium would otherwise fetch dictionaries from the network.
  defaultSession.setSpellCheckerEnabled(false)
  defaultSession.setSpellCheckerLanguages([])
  void served.promise.then(holdPageFiles)
  return served.promise
}
