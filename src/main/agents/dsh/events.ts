// The payloads are those of Reprise's own plugin, in resources/host/dsh-plugin.
import {
  ended,
  type HookReader,
  hookReader,
  IDLE,
  prompted,
  WAITING,
  WORKING,
} from '../kit/hook-reader'
import { SESSION_ID } from './store'

export const hookEvents: HookReader = hookReader({
  fields: { event: 'event', session: ['id'], required: ['store'] },
  sessionId: SESSION_ID,
  storeIn: ({ store }) => store ?? null,
  events: {
    start: ({ source = 'startup' }) => ({ claim: source, hadTurn: source === 'resume', ...IDLE }),
    prompt: ({ prompt }) => prompted(prompt),
    title: ({ title }) => ({ title }),
    running: WORKING,
    waiting: WAITING,
    idle: ended,
  },
})
