// What `resources/host/amp-plugin/reprise.mjs` sends.
import { ended, type HookReader, hookReader, IDLE, prompted } from '../kit/hook-reader'
import { THREAD_ID } from './arguments'

export const hookEvents: HookReader = hookReader({
  fields: { event: 'event', session: ['id'] },
  sessionId: THREAD_ID,
  events: {
    // Amp does not say whether the thread has messages, so it counts as one that must come back.
    opened: { claim: 'resume', hadTurn: true, ...IDLE },
    prompt: ({ prompt }) => prompted(prompt),
    ended,
  },
})
