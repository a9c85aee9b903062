import type { ReactNode } from 'react'
import { countOf } from '../base/text'
import { showInfo } from '../base/toast-store'
import { callHost } from '../host/connection'
import { onHost } from '../host/per-host'
import { activeHost } from '../host/selectors'
import { hostState } from '../host/store'
import { Button } from '../ui/button'

async function lookAgain(): Promise<void> {
  const host = activeHost(hostState())
  const agents = await callHost('agents.list', { host })
  if (agents)
    showInfo(`Found ${countOf(agents.filter(({ path }) => path).length, 'agent')}${onHost(host)}.`)
}

export function LookAgainButton(): ReactNode {
  return (
    <Button variant="quiet" onClick={lookAgain}>
      Look for agents again
    </Button>
  )
}
