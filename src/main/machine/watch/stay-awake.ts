// Keeps this machine from sleeping while one of its agents works, if the settings ask for that.
import { LOCAL_HOST } from '../../../shared/protocol/state'
import { system } from '../../platform/this-system'
import type { StateFeed } from '../host/state-feed'

const NOTICE = 'stay-awake'

/** @returns a function that stops it */
export function stayAwakeWhileWorking(feed: StateFeed): () => void {
  let release: (() => void) | null = null
  let hasWarned = false
  const warn = (cause: string): void => {
    const message = `Reprise cannot keep this computer awake while agents work. ${cause}`
    if (!hasWarned) feed.notify({ id: NOTICE, level: 'warning', message, dismissable: true })
    hasWarned = true
  }
  const unsubscribe = feed.subscribe(() => {
    const { preferences, panes } = feed.state
    if (!preferences.stayAwake) hasWarned = false
    // A remote's agents go on while this machine sleeps.
    const isNeeded =
      preferences.stayAwake &&
      Object.values(panes).some(({ host, status }) => host === LOCAL_HOST && status === 'working')
    if (isNeeded === (release !== null)) return
    release?.()
    release = isNeeded ? system.stayAwake((cause) => queueMicrotask(() => warn(cause))) : null
  })
  return () => {
    unsubscribe()
    release?.()
  }
}
