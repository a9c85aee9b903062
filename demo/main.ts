// The demo's entry, which `scripts/demo.mjs` bundles and calls. Both functions give an exit status.
import { constants } from 'node:os'
import { startMockModel } from '../e2e/support/mock-model'
import { messageOf } from '../src/shared/protocol/messages'
import { answer } from './answers'
import { runByHand } from './by-hand'
import { Demo } from './demo'
import { requestCut } from './power-switch'
import type { Tools } from './tools'
import { runUnattended } from './unattended'

export async function runDemo(tools: Tools, mode: 'unattended' | 'by-hand'): Promise<number> {
  const model = await startMockModel(answer)
  const demo = new Demo(tools)
  console.log(`Everything runs in ${demo.scratch.root}, which goes when the demo ends.
Starting Reprise and the agents…`)

  const status = await new Promise<number>((finish, fail) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      // An unattended run that was interrupted has proven nothing.
      process.on(signal, () => finish(mode === 'by-hand' ? 0 : 128 + constants.signals[signal]))
    }
    // The terminal or the pipe has closed.
    process.stdout.on('error', () => finish(1))
    if (mode === 'unattended') {
      demo
        .start(model.url)
        .then((panes) => runUnattended(demo, model, panes))
        .then(() => finish(0), fail)
    } else {
      const prepare = async (): Promise<void> => void (await demo.start(model.url))
      const hasWindow = tools.electron !== null
      runByHand(demo, { hasWindow, prepare, quit: () => finish(0) }).catch(fail)
    }
  }).catch((error) => {
    console.error(`\nThe demo failed. ${messageOf(error)}`)
    return 1
  })

  if (!(await demo.end())) {
    console.error(`${demo.scratch.root} could not be cleared away.`)
    return 1
  }
  console.log('\nThe demo has ended, and its scratch folder is gone.')
  return status
}

export async function cutRunningDemo(root: string | undefined): Promise<number> {
  try {
    const { allCameBack, summary } = await requestCut(root)
    console.log(summary)
    return allCameBack ? 0 : 1
  } catch (error) {
    console.error(messageOf(error))
    return 1
  }
}
