import {
  ended,
  type HookReader,
  hookReader,
  IDLE,
  type Meaning,
  prompted,
  WAITING,
  WORKING,
} from '../hook-reader'

import type { Fields } from '../loose-json'
import { type Filing, storeHolding } from './filing'

function statusIn({ idle }: Fields): Meaning {
  return idle === false ? WORKING : IDLE
}

/** The payloads are those of Reprise's own extensions, in resources/host/pi-plugin and omp-plugin. */
export function hookEventsOf(filing: Filing): HookReader {
  return hookReader({
    fields: { event: 'event', session: ['id'], title: 'title', required: ['file'] },
    sessionId: filing.sessionId,
    storeIn: ({ file = '' }) => storeHolding(filing, file),
    events: {
      session_start: ({ reason = 'startup', cwd }, payload) => ({
        claim: reason,
        hadTurn: payload.hadTurn === true,
        // Pi's /resume can open another folder's session, which Pi finds again only from there.
        cwd,
        ...statusIn(payload),
      }),
      before_agent_start: ({ prompt }) => prompted(prompt),
      // OMP's /move changes the folder, and raises no event.
      prompt: ({ prompt, cwd }) => ({ ...prompted(prompt), cwd }),
      // A prompt that was typed in mid-run ends one turn and starts the next, and Pi works on.
      turn_joined: (text) => ({
        outcome: ended(text).outcome,
        isAnswerless: text.stopReason === 'toolUse',
      }),
      queued_prompt: ({ prompt }) => prompted(prompt),
      agent_start: { hadTurn: true, ...WORKING },
      agent_settled: ended,
      ui_prompt_start: WAITING,
      ui_prompt_end: (_, payload) => statusIn(payload),
      // Carries only the title.
      session_info_changed: {},
    },
  })
}
