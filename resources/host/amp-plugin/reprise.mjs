// An Amp plugin: tells Reprise which thread is on screen, and what it is doing. Outside a pane it
// does nothing. `reprise hooks remove amp` takes it away.
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'

export const description = 'Tells Reprise which thread is on screen'

const OUTCOMES = { done: 'finished', error: 'failed', cancelled: 'interrupted' }

export default function reprise(amp) {
  const { REPRISE_FORWARD, REPRISE_LAUNCH } = process.env
  if (!REPRISE_FORWARD || !REPRISE_LAUNCH) return
  const sender = import(pathToFileURL(join(REPRISE_FORWARD, 'post.mjs')).href)
  const report = (event, id, { prompt, outcome } = {}) =>
    sender.then(({ post, wholePrompt }) =>
      post({ event, id, outcome, prompt: wholePrompt(prompt) }),
    )

  /** The last thread on screen. Subagents and background threads fire the same events. */
  let shown
  /** The prompt of each thread that is in mid-turn. A new thread may start before it is shown. */
  const prompts = new Map()

  const show = (thread) => {
    if (!thread || thread.id === shown) return
    shown = thread.id
    if (prompts.has(shown)) report('prompt', shown, { prompt: prompts.get(shown) })
    else report('opened', shown)
  }
  amp.activeThread.subscribe(show)
  show(amp.activeThread.current)

  amp.on('agent.start', async ({ thread, message }) => {
    prompts.set(thread.id, message)
    if (thread.id === shown) await report('prompt', shown, { prompt: message })
    return {}
  })
  amp.on('agent.end', async ({ thread, status }) => {
    prompts.delete(thread.id)
    if (thread.id === shown) await report('ended', shown, { outcome: OUTCOMES[status] })
  })
}
