// What a pane waits for, in words, each with the command that moves it on.
import type { Pane, Question } from '../../shared/protocol/pane'
import type { Hold } from '../../shared/protocol/queue-schemas'

export function describeQuestion(pane: Pane, { id, summary, canAnswer }: Question): string {
  const how = canAnswer
    ? `Answer with "reprise pane answer ${pane.id} allow|deny --question ${id}".`
    : `Answer it in the pane, as with "reprise attach ${pane.id}".`
  return `Question ${id}: "${summary}". ${how}`
}

export function describeHold(pane: Pane, { reason, message }: Hold): string {
  const queue = `reprise pane queue ${pane.id}`
  const inDoubt = pane.queue?.prompts.find(({ state }) => state === 'in-doubt')
  const ways: Partial<Record<Hold['reason'], string | null | undefined>> = {
    paused: `Go on with "${queue} --resume".`,
    unseen: `If it is ready, run "${queue} --send-anyway".`,
    'in-doubt': inDoubt && `Run "${queue} --send-again ${inDoubt.id}", or the same with --drop.`,
    question: pane.question && describeQuestion(pane, pane.question),
  }
  return [message, ways[reason]].filter(Boolean).join(' ')
}
