// The events that concern an agent's questions, and the statuses that follow from them.
import type { QuestionEvent } from './events'
import type { Questions } from './open-questions'
import { answerTyped, dialogSeen, questionReported } from './question'
import { setStatus } from './reports'
import type { Transition } from './transition'

type EventOf<Kind> = Extract<QuestionEvent, { kind: Kind }>

/** The terminal can tell of a dialog just before the hook that says what it asks. */
const HOOK_WITHIN_MS = 2000

function isNoneOpen({ open }: Questions): boolean {
  return open.every(({ isSetAside }) => isSetAside)
}

function dialogAnnounced(pane: Transition): void {
  const { agent } = pane.state
  if (!agent) return
  const { descriptor, status, questions } = agent
  const isHookDue = descriptor.readDialog && status === 'working' && isNoneOpen(questions)
  if (!isHookDue) setStatus(pane, 'waiting')
  else if (questions.announcedAt === null) {
    const announcedAt = pane.now.clock
    pane.setAgent({ questions: { ...questions, announcedAt } })
    pane.emit({ kind: 'later', ms: HOOK_WITHIN_MS, event: { kind: 'hook-overdue', announcedAt } })
  }
}

export const QUESTION_HANDLERS: {
  [Kind in QuestionEvent['kind']]: (pane: Transition, event: EventOf<Kind>) => void
} = {
  'dialog-announced': dialogAnnounced,
  'hook-overdue'(pane, { announcedAt }) {
    if (pane.state.agent?.questions.announcedAt === announcedAt) setStatus(pane, 'waiting')
  },
  'question-reported'(pane, { tokenHash, event, isOfSubagent }) {
    const { agent, record } = pane.state
    if (agent?.tokenHash !== tokenHash || event.session.id !== record.run?.session?.id) return
    questionReported(pane, event, isOfSubagent)
    const { questions } = pane.state.agent ?? agent
    if (agent.status === 'waiting' && isNoneOpen(questions))
      setStatus(pane, questions.statusBehind ?? 'working')
  },
  'dialog-seen'(pane, { ids, isClear }) {
    const status = dialogSeen(pane, ids, isClear)
    if (status) setStatus(pane, status)
  },
  'answer-typed': (pane, { id }) => answerTyped(pane, id),
}
