import type { ReactNode } from 'react'
import { remoteNamed } from '../host/per-host'
import { useHost } from '../host/store'

/** What an update of this host is waiting for, which can take minutes. Nothing at other times. */
export function UpdateProgress({ host }: { host: string }): ReactNode {
  const label = useHost((state) => {
    const remote = remoteNamed(state, host)
    return remote?.state === 'updating' && remote.progress?.label
  })
  return label && <p className="prose">Updating. {label}…</p>
}
