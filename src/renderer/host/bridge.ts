import type { AppBridge } from '../../shared/window/bridge'

declare global {
  interface Window {
    /** Put here by the preload script. */
    reprise: AppBridge
  }
}

export const bridge: AppBridge = window.reprise
