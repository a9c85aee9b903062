import { create } from 'zustand'
import type { HostClient } from '../../shared/protocol/client'
import { allows, type DeviceRole } from '../../shared/protocol/roles'
import type { HostState } from '../../shared/protocol/state'
import type { LinkStatus } from '../../shared/window/bridge'

interface HostStore {
  link: LinkStatus
  /** Set while connected, once the first state has come. */
  client: HostClient | null
  /** Outlives a lost connection, so that the panes stay on screen. */
  state: HostState | null
  /** What this page may do. The host holds it to that. */
  role: DeviceRole
  /** It is a browser or a further window, and so takes a pane's size from no other viewer. */
  hasOwnView: boolean
}

export const useHostStore = create<HostStore>(() => ({
  link: { kind: 'connecting' },
  client: null,
  state: null,
  role: 'everything',
  hasOwnView: false,
}))

function required(state: HostState | null): HostState {
  if (!state) throw new Error('The host has not sent its state yet.')
  return state
}

/** Re-renders only when the selected value changes. For use once the first state has come. */
export function useHost<Value>(select: (state: HostState) => Value): Value {
  return useHostStore((store) => select(required(store.state)))
}

export function hostState(): HostState {
  return required(useHostStore.getState().state)
}

export function useMay(needed: DeviceRole): boolean {
  return useHostStore(({ role }) => allows(role, needed))
}
