// What a pane waits for, in words, each with the command that moves it on.

import type { Pane, Question } from '../../shared/protocol/pane'
import type { Hold } from '../../shared/protocol/queue-schemas'
import { localTime } from '../base/local-time'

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

/** A few words for a table's row: the question, a failed turn, the queue, a command's end. */
export function briefNotes({ question, lastTurn, queue, exitStatus, status }: Pane): string {
  const failure = lastTurn?.failure?.limit ? 'rate limited' : 'turn failed'
  const notes = [
    question && `question ${question.id}`,
    lastTurn?.outcome === 'failed' && status !== 'working' && status !== 'waiting' && failure,
    queue && `${queue.prompts.length} queued${queue.hold?.needsUser ? ', held' : ''}`,
    typeof exitStatus === 'number' && `exit ${exitStatus}`,
  ]
  return notes.filter(Boolean).join('; ')
}

/** The same in full, a paragraph each. */
export function fullNotes(pane: Pane): string[] {
  const { question, lastTurn, queue, restore } = pane
  const resetsAt = lastTurn?.failure?.limit?.resetsAt
  const notes = [
    restore.message,
    question && describeQuestion(pane, question),
    question?.command,
    question?.file,
    question?.change,
    question?.detail,
    lastTurn?.outcome === 'failed' &&
      `Turn ${lastTurn.turn} failed. ${lastTurn.failure?.message ?? ''}`.trim(),
    resetsAt && `The limit resets at ${localTime(resetsAt)}.`,
    queue?.hold &&
      `Its queue waits. ${question ? queue.hold.message : describeHold(pane, queue.hold)}`,
  ]
  return notes.filter((note) => typeof note === 'string')
}

/** Where raw keys to this pane land, if that is not where a sender would expect. */
export function whereKeysStray(pane: Pane): string | null {
  const prompt = `"reprise pane prompt ${pane.id}"`
  if (pane.status === 'waiting') {
    const asked = pane.question ? ` ("${pane.question.summary}")` : ''
    return `These keys went into an open question${asked}, and may have answered it. ${prompt} waits for the answer instead.`
  }
  if (pane.status !== 'asleep') return null
  return pane.restore.state === 'blocked'
    ? `This pane's agent is blocked, so these keys went to the shell behind it. ${pane.restore.message ?? ''}`.trim()
    : `This pane's agent is asleep, so these keys went to the shell behind it. ${prompt} wakes the agent.`
}

/** For a pane that is about to be put to sleep. */
export function whatSleepCutsOff({ id, status, question }: Pane): string | null {
  if (status !== 'working' && status !== 'waiting') return null
  const asked = question ? ` ("${question.summary}")` : ''
  const what = status === 'working' ? 'a turn under way' : `an open question${asked}`
  return `This cut off ${what}. "reprise pane retry ${id}" wakes the agent.`
}
