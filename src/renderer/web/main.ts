// A browser's way in: pairs if need be, and then loads the workspace or the page for a phone.
import '../theme/common-styles'
import { showError } from '../base/toast-store'
import { browserBridge } from '../browser/browser-bridge'
import { lookUpDevice, pair, reloadWhenPairingChanges, storedPairing } from '../browser/own-device'

/** A phone on its side is wide, but too low for tabs and splits. */
const HAS_ROOM = '(min-width: 760px) and (min-height: 480px)'

/** It is taken out of the address, so that neither a reload nor a bookmark uses it again. */
function takeCode(): string | null {
  const code = new URLSearchParams(location.hash.slice(1)).get('code')
  if (code) history.replaceState(null, '', '/')
  return code
}

async function start(): Promise<unknown> {
  const code = takeCode()
  const failure =
    code &&
    (await pair(code).then(
      () => null,
      (error: Error) => error.message,
    ))
  // A link that is opened twice must not lock out the device that it paired.
  if (!storedPairing()) return (await import('./pairing-page')).showPairingPage(failure)
  if (failure) showError(`This device stays paired as it was. ${failure}`)
  window.reprise = browserBridge()
  navigator.serviceWorker?.register('/worker.js').catch(() => {})
  // The workspace is full of controls that a lesser role could not use.
  const isDesk = matchMedia(HAS_ROOM).matches && storedPairing()?.role === 'everything'
  return isDesk ? import('../main') : import('../phone/start')
}

addEventListener('hashchange', () => location.hash.startsWith('#code=') && location.reload())
// The host has been updated, and no longer has this page's parts.
addEventListener(
  'vite:preloadError',
  () =>
    void lookUpDevice().then(
      () => location.reload(),
      () => {},
    ),
)
reloadWhenPairingChanges()
void start()
