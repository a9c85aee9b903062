// Turns this device's Web Push on and off.
import { askServer, lookUpDevice } from './own-device'

/** Null where it can be turned on. */
export function whyNoPush(): string | null {
  if (!('PushManager' in window && 'serviceWorker' in navigator))
    return 'This browser has no notifications here. On an iPhone, add the page to the Home Screen first, and pair it there.'
  return Notification.permission === 'denied'
    ? "They are blocked for this page in the browser's settings."
    : null
}

export async function turnPushOn(): Promise<void> {
  if ((await Notification.requestPermission()) !== 'granted')
    throw new Error('The browser was not allowed to show notifications.')
  const [{ pushKey }, { pushManager }] = await Promise.all([
    lookUpDevice(),
    navigator.serviceWorker.ready,
  ])
  // An earlier one may have ended, or be for another host's key.
  await (await pushManager.getSubscription())?.unsubscribe()
  const subscription = await pushManager.subscribe({
    userVisibleOnly: true,
    applicationServerKey: pushKey,
  })
  await askServer('PUT', 'push', subscription.toJSON())
}

export async function turnPushOff(): Promise<void> {
  await askServer('DELETE', 'push')
  await (await (await navigator.serviceWorker.ready).pushManager.getSubscription())?.unsubscribe()
}
