import type { ReactNode } from 'react'
import { callHost } from '../host/connection'
import { Button } from '../ui/button'
import { countOf } from '../ui/text'
import { showInfo } from '../ui/toast-store'

async function lookAgain(): Promise<void> {
  const agents = await callHost('agents.list', {})
  if (agents) showInfo(`Found ${countOf(agents.filter(({ path }) => path).length, 'agent')}.`)
}

export function LookAgainButton(): ReactNode {
  return (
    <Button variant="quiet" onClick={lookAgain}>
      Look for agents again
    </Button>
  )
}
