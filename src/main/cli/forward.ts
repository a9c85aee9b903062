// The hook forwarder on Windows, run as `forward.cjs [PID]`: posts standard input to Reprise.
// It must never fail, print or take long: the agent waits for it.
import { text } from 'node:stream/consumers'
import { post } from '../../../resources/host/hooks/post.mjs'
import { ancestorsInLaunch, senderAmong } from '../platform/windows/hook-sender'

async function forward(): Promise<void> {
  const { REPRISE_LAUNCH, REPRISE_HOOK_WORKER } = process.env
  if (!REPRISE_LAUNCH) return
  const parent = Number(process.argv[2] ?? process.ppid)
  const sender = senderAmong(ancestorsInLaunch(parent, REPRISE_LAUNCH), REPRISE_HOOK_WORKER)
  // Trimming drops the byte-order marks that PowerShell puts before piped text.
  const payload = JSON.parse((await text(process.stdin)).trim())
  await post(payload, sender ?? parent)
}

forward().catch(() => {})
