import { FINISHED, type HookReader, hookReader, prompted } from '../kit/hook-reader'
import { SESSION_ID } from './store'

export const hookEvents: HookReader = hookReader({
  fields: { prompt: 'prompt' },
  sessionId: SESSION_ID,
  events: {
    // This hook can come with the first prompt, so it says nothing of the status.
    SessionStart: { claim: 'startup' },
    UserPromptSubmit: prompted(),
    Stop: FINISHED,
  },
})
