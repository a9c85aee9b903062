// The service worker. It shows pushes, and keeps the page's files so that it can open offline and say so.
// It keeps nothing about panes, which come only over the socket.
import type { PushMessage } from '../../shared/protocol/web'

// TypeScript's types for a worker cannot be loaded beside those for a page.
interface WorkerEvent {
  waitUntil(work: Promise<unknown>): void
}
interface WorkerEvents {
  install: WorkerEvent
  activate: WorkerEvent
  fetch: WorkerEvent & { request: Request; respondWith(response: Promise<Response>): void }
  push: WorkerEvent & { data: { json(): PushMessage } }
  notificationclick: WorkerEvent & { notification: Notification }
}
interface OpenPage {
  focus(): Promise<unknown>
  postMessage(message: unknown): void
}
declare const self: {
  addEventListener<Name extends keyof WorkerEvents>(
    name: Name,
    listener: (event: WorkerEvents[Name]) => void,
  ): void
  skipWaiting(): Promise<void>
  registration: ServiceWorkerRegistration
  clients: {
    claim(): Promise<void>
    matchAll(): Promise<OpenPage[]>
    openWindow(address: string): Promise<unknown>
  }
}

const CACHE = 'page'
/** A tunnel that leads nowhere may never answer. */
const PAGE_LIMIT_MS = 5000

/** The host's own, if it answers. A new page has new parts, so the old ones are cleared away. */
async function firstPage(): Promise<Response> {
  const kept = await caches.match('/')
  const fresh = await fetch('/', { signal: kept && AbortSignal.timeout(PAGE_LIMIT_MS) }).catch(() =>
    Response.error(),
  )
  if (!fresh.ok) return kept ?? fresh
  if (kept && (await kept.text()) !== (await fresh.clone().text())) await caches.delete(CACHE)
  await (await caches.open(CACHE)).put('/', fresh.clone())
  return fresh
}

/** A part's name changes with its contents. */
async function part(request: Request): Promise<Response> {
  const kept = await caches.match(request, { ignoreVary: true })
  if (kept) return kept
  const fresh = await fetch(request)
  if (fresh.ok) await (await caches.open(CACHE)).put(request, fresh.clone())
  return fresh
}

async function goToPane(pane: string): Promise<unknown> {
  const [page] = await self.clients.matchAll()
  page?.postMessage({ pane })
  return page ? page.focus() : self.clients.openWindow(`/#pane=${encodeURIComponent(pane)}`)
}

self.addEventListener('install', (event) =>
  event.waitUntil(firstPage().then(() => self.skipWaiting())),
)
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()))
self.addEventListener('fetch', (event) => {
  const { pathname } = new URL(event.request.url)
  if (pathname === '/') event.respondWith(firstPage())
  else if (pathname.startsWith('/assets/')) event.respondWith(part(event.request))
})
self.addEventListener('push', (event) => {
  const { headline, pane } = event.data.json()
  const options = { tag: pane, data: pane, icon: '/icon.png', renotify: true }
  event.waitUntil(self.registration.showNotification(headline, options))
})
self.addEventListener('notificationclick', (event) => {
  event.notification.close()
  event.waitUntil(goToPane(event.notification.data))
})
