// The ports on which the panes in view listen, each one click from a browser.

import { Globe } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import { create } from 'zustand'
import { useShallow } from 'zustand/react/shallow'
import { messageOf } from '../../shared/protocol/messages'
import type { Result } from '../../shared/protocol/methods'
import type { Pane } from '../../shared/protocol/pane'
import { type HostState, LOCAL_HOST } from '../../shared/protocol/state'
import { showError } from '../base/toast-store'
import { bridge } from '../host/bridge'
import { askHost } from '../host/connection'
import { whyUnavailable } from '../host/per-host'
import { activeTab, paneIdsIn, panesWithIds } from '../host/selectors'
import { useHost } from '../host/store'
import { Hint } from '../ui/button'
import { ButtonMenu } from '../ui/menu'
import { useAnswer } from '../ui/use-answer'

const LOOK_EVERY_MS = 3000
const MOST_SHOWN = 3

/** By host. */
const usePorts = create<Record<string, Result<'pane.ports'> | undefined>>(() => ({}))

function panesInView(state: HostState): Pane[] {
  const tab = activeTab(state)
  return panesWithIds(state, paneIdsIn(tab ? [tab] : [])).filter(
    ({ host, offline }) => !offline && !whyUnavailable(state, host, 'ports.v1'),
  )
}

function PortsOn({ host }: { host: string }): ReactNode {
  const panes = useHost(
    useShallow((state) =>
      panesInView(state).flatMap((pane) => (pane.host === host ? pane.id : [])),
    ),
  )
  const { value } = useAnswer('pane.ports', { host, panes }, LOOK_EVERY_MS)
  useEffect(() => {
    usePorts.setState({ [host]: value })
    return () => usePorts.setState({ [host]: undefined })
  }, [host, value])
  return null
}

/** Draws nothing. It asks each host once for all of its panes. */
export function PortWatch(): ReactNode {
  const hosts = useHost(
    useShallow((state) => [...new Set(panesInView(state).map(({ host }) => host))]),
  )
  return bridge.desktop && hosts.map((host) => <PortsOn key={host} host={host} />)
}

async function openPort(host: string, port: number): Promise<void> {
  const here =
    host === LOCAL_HOST ? port : (await askHost('remote.forward', { host, port })).localPort
  await bridge.desktop?.openLocalPort(here)
}

export function PortChips({ pane: { id, host } }: { pane: Pane }): ReactNode {
  const ports = usePorts(
    useShallow(
      (byHost) => byHost[host]?.flatMap(({ pane, port }) => (pane === id ? port : [])) ?? [],
    ),
  )
  const entries = ports.map((port) => ({
    port,
    label: `${host === LOCAL_HOST ? 'Open' : 'Forward and open'} port ${port}`,
    run: () =>
      openPort(host, port).catch((error) =>
        showError(`Port ${port} was not opened. ${messageOf(error)}`),
      ),
  }))
  const more = entries.slice(MOST_SHOWN)
  return (
    <>
      {entries.slice(0, MOST_SHOWN).map(({ port, label, run }) => (
        <Hint key={port} text={label}>
          <button type="button" className="chip some-ports" aria-label={label} onClick={run}>
            <Globe />
            <span className="chip-words">{port}</span>
          </button>
        </Hint>
      ))}
      {more.length > 0 && (
        <ButtonMenu entries={() => more}>
          <button
            type="button"
            className="chip some-ports"
            aria-label={`+${more.length} more ports`}
          >
            +{more.length}
          </button>
        </ButtonMenu>
      )}
      {entries.length > 1 && (
        <ButtonMenu entries={() => entries}>
          <button type="button" className="chip all-ports" aria-label={`${entries.length} ports`}>
            <Globe />
            {entries.length}
          </button>
        </ButtonMenu>
      )}
    </>
  )
}
