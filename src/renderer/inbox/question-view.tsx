// What an agent asks, in full: nothing is folded away that Allow would agree to.

import type { ReactNode } from 'react'
import type { PaneId, Question } from '../../shared/protocol/pane'
import { withVisibleControls } from '../base/visible-controls'
import { askHost } from '../host/connection'
import { shortFolder } from '../host/per-host'
import { useHost } from '../host/store'
import { RefusableButton } from '../ui/button'
import { useRequest } from '../ui/use-request'

const LINE_KINDS: Record<string, string> = { '+': 'added', '-': 'removed' }

function Change({ change }: { change: string }): ReactNode {
  return change.split('\n').map((line, index) => (
    <code key={index} className={LINE_KINDS[line.charAt(0)]}>
      {withVisibleControls(line) || ' '}
    </code>
  ))
}

export function QuestionView({ question, host }: { question: Question; host: string }): ReactNode {
  const { summary, command, change, detail } = question
  const file = useHost((state) => question.file && shortFolder(state, { host, cwd: question.file }))
  return (
    <>
      <p className="prose inbox-lead">{command ? 'Wants to run:' : withVisibleControls(summary)}</p>
      {(command || file || change) && (
        <div className="question-box">
          {command && <code>{withVisibleControls(command)}</code>}
          {file && <code className="question-file">{withVisibleControls(file)}</code>}
          {change && <Change change={change} />}
        </div>
      )}
      {detail && <p className="prose">{withVisibleControls(detail)}</p>}
    </>
  )
}

interface AnswerProps {
  pane: PaneId
  questionId: string
  isSteady: boolean
  onDenied(): void
}

/** Give it the question's id as its key, so that the focus never passes from one question to the next. */
export function AnswerButtons({ pane, questionId, isSteady, onDenied }: AnswerProps): ReactNode {
  const { run, isBusy, problem } = useRequest()
  const refusal = isBusy ? 'Answering…' : isSteady ? null : 'The list has just changed.'
  const answer = (given: 'allow' | 'deny') => (): void =>
    run(async () => {
      await askHost('pane.answer', { pane, questionId, answer: given })
      if (given === 'deny') onDenied()
    })
  return (
    <>
      <RefusableButton
        variant="primary"
        hint="This once"
        refusal={refusal}
        onClick={answer('allow')}
      >
        Allow
      </RefusableButton>
      <RefusableButton hint="The agent is told no" refusal={refusal} onClick={answer('deny')}>
        Deny
      </RefusableButton>
      {problem}
    </>
  )
}
