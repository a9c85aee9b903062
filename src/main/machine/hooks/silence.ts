// Notices an agent whose hooks have stopped, as after an update that changed them: a prompt was
// typed, and no hook followed.
import { stripVTControlCharacters } from 'node:util'
import type { LivePane, Typing } from '../pane/live-pane'

/** A hook takes milliseconds, but a first prompt may wait for the agent's tools to start. */
const SILENCE_MS = 15_000
const KEPT_OF_LINE = 200
const SILENT = 'has not reported your last message to Reprise'

export const NOTHING_TYPED: Typing = { line: '', wasCommand: false, promptedAt: null }

/** Pure. Only a line that cannot be a command, or a key for a dialog, counts as a prompt. */
export function afterKeys(typing: Typing, keys: string, now: number): Typing {
  let { line, wasCommand, promptedAt } = typing
  // The kitty protocol's Enter; then line breaks in a paste and Alt+Enter, which submit nothing.
  const plain = keys.replace(/\x1b\[13(;1)?u/g, '\r').replace(
    /\x1b\[200~.*?(\x1b\[201~|$)|\x1b\r/gs,
    (text) =>
      ` ${stripVTControlCharacters(text)
        .slice(0, KEPT_OF_LINE)
        .replace(/\p{Cc}/gu, ' ')}`,
  )
  for (const key of stripVTControlCharacters(plain)) {
    if (key === '\r' && line !== '') {
      const isCommand = /^[/!]/.test(line)
      if (!isCommand && !wasCommand && line.length > 3) promptedAt ??= now
      ;[line, wasCommand] = ['', isCommand]
    } else if (key === '\x03' || key === '\x15') line = ''
    else if (key === '\x7f') line = line.slice(0, -1)
    else if (key >= ' ' && line.length < KEPT_OF_LINE) line = (line + key).trimStart()
  }
  return { line, wasCommand, promptedAt }
}

export function noteKeys({ agent, record }: LivePane, keys: string): void {
  if (!agent || record.run?.launch.kind !== 'conversation') return
  const typing = afterKeys(agent.typing, keys, performance.now())
  // In mid-turn a message waits in the agent's queue, and a dialog takes any text.
  agent.typing =
    agent.status === 'idle' ? typing : { ...typing, promptedAt: agent.typing.promptedAt }
}

function setUnhooked(pane: LivePane, unhooked: string | null): void {
  const { run, launch } = pane.record
  if (!run) return
  const changed = { ...run.launch, unhooked }
  pane.update({
    run: { ...run, launch: changed },
    launch: launch?.id === changed.id ? changed : launch,
  })
}

export function noteHook(pane: LivePane): void {
  if (pane.agent) pane.agent.typing = { ...pane.agent.typing, promptedAt: null }
  if (pane.record.run?.launch.unhooked?.includes(SILENT)) setUnhooked(pane, null)
}

export function checkSilence(pane: LivePane): void {
  const { agent, record } = pane
  const promptedAt = agent?.typing.promptedAt ?? Infinity
  if (
    !agent ||
    !record.run ||
    record.run.launch.unhooked ||
    performance.now() - promptedAt < SILENCE_MS
  )
    return
  const { name, reportsByCommand } = agent.descriptor
  // Such an agent need only say its id once.
  if (reportsByCommand && record.run.session) return
  const fix = reportsByCommand
    ? 'Have it run "reprise track".'
    : 'Run "reprise doctor", and start it again.'
  setUnhooked(
    pane,
    `${name} ${SILENT}, so this conversation may not come back after a reboot. ${fix}`,
  )
}
