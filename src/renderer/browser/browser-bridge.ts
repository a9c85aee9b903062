// What the app's preload gives the page, made of what a browser has.
import { keyOf } from '../../shared/protocol/history'
import { type HostMessage, messageOf } from '../../shared/protocol/messages'
import { exportTranscript } from '../../shared/text/transcript-export'
import type { AppBridge, AppEvent } from '../../shared/window/bridge'
import { isSafeLink } from '../../shared/window/links'
import { SocketLink, TOO_LARGE } from './socket-link'

/** In sessionStorage, so each tab of the browser has its own. */
const PLACE_KEY = 'place'
const REFUSED =
  'Reprise answers, but gave this page no connection. Close its other tabs, and check that your proxy passes WebSockets on.'

const exportSession: AppBridge['exportSession'] = async ({ session, format, agentName }) => {
  // Not at the top: that module takes the bridge as it loads.
  const { askHost } = await import('../host/connection')
  const place = { host: session.host, session: keyOf(session), whole: true }
  const parts: string[] = []
  try {
    for await (const part of exportTranscript(session, format, agentName, (from) =>
      askHost('history.read', { ...place, from }),
    ))
      parts.push(part)
  } catch (error) {
    return { failure: messageOf(error) }
  }
  const link = document.createElement('a')
  link.href = URL.createObjectURL(new Blob(parts))
  link.download = `${session.title.slice(0, 60)}.${format === 'json' ? 'json' : 'md'}`
  link.click()
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000)
  return null
}

async function readClipboardImage(): Promise<Uint8Array<ArrayBuffer> | null> {
  const item = (await navigator.clipboard.read()).find(({ types }) => types.includes('image/png'))
  return item ? new Uint8Array(await (await item.getType('image/png')).arrayBuffer()) : null
}

export function browserBridge(): AppBridge {
  let tell: (event: AppEvent) => void = () => {}
  let deliver: (message: HostMessage) => void = () => {}
  /** The pane that a notification has opened this page for. */
  let wanted = new URLSearchParams(location.hash.slice(1)).get('pane')
  const link = new SocketLink({
    opened(connection, role) {
      const place = JSON.parse(sessionStorage.getItem(PLACE_KEY) ?? 'null') ?? undefined
      tell({ kind: 'link', status: { kind: 'connected', connection, role, ownView: { place } } })
      if (wanted) tell({ kind: 'show-pane', paneId: wanted })
      wanted = null
    },
    received: (message) => deliver(message),
    lost: (isRefused) =>
      tell({
        kind: 'link',
        status: isRefused ? { kind: 'failed', message: REFUSED } : { kind: 'lost' },
      }),
    tooLarge: () => tell({ kind: 'problem', message: TOO_LARGE }),
  })
  navigator.serviceWorker?.addEventListener('message', ({ data }) =>
    tell({ kind: 'show-pane', paneId: data.pane }),
  )
  return {
    isMac: /Mac|iPhone|iPad/.test(navigator.userAgent),
    pathOfFile: () => '',
    connect: () => link.open(),
    keepView: async (place) => sessionStorage.setItem(PLACE_KEY, JSON.stringify(place)),
    readClipboard: () => navigator.clipboard.readText(),
    readClipboardImage,
    writeClipboard: (text) => navigator.clipboard.writeText(text),
    openLink: async (address) =>
      void (isSafeLink(address) && open(address, '_blank', 'noreferrer')),
    exportSession,
    sendToHost: (connection, message) => link.send(connection, message),
    onHostMessage: (listener) => {
      deliver = listener
    },
    onEvent: (listener) => {
      tell = listener
    },
  }
}
