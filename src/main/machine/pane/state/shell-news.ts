// What a pane with no agent has to tell its user: a bell, a notice, or the end of a long command.
import { stripVTControlCharacters } from 'node:util'
import { maskArguments, maskSecretsIn } from '../../../base/secrets'
import type { PaneRecord } from '../../store/records'
import { setAttention } from './attention'
import type { ShellActivity } from './state'
import type { Transition } from './transition'

type News = Omit<NonNullable<PaneRecord['attention']>, 'at'>

/** A command is news if it ran this long, with no key in the pane for as long before its end. */
const LONG_COMMAND_MS = 10_000
/** A bell this soon after a key answers that key, as at a Tab with nothing to complete. */
const BELL_AFTER_KEY_MS = 1000
/** Of a flood of bells or notices, one in this time is stored and shown. */
const BELL_GAP_MS = 2000
/** A program that shows this soon after a line was entered may have been started by that line. */
const START_AFTER_LINE_MS = 5000
const LONGEST_MESSAGE = 200
/** Keys after which Reprise cannot know the shell's line, such as Tab and the arrows. */
const EDITING_KEY = /(?!\x1b\[20[01]~)[^\P{Cc}\r\x7f]/u

function asMessage(text: string): string {
  const line = stripVTControlCharacters(text)
    .replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, ' ')
    .trim()
  const masked = maskSecretsIn(line)
  if (masked.length <= LONGEST_MESSAGE) return masked
  return `${masked.slice(0, LONGEST_MESSAGE - 1).toWellFormed()}…`
}

/** An agent's news weighs most. */
function weightOf({ kind, message, exitStatus }: News): number {
  if (kind === 'bell') return message ? 1 : 0
  if (kind === 'command') return exitStatus ? 3 : 2
  return 4
}

function tell(pane: Transition, news: News): void {
  const unread = pane.state.record.attention
  if (unread && weightOf(unread) > weightOf(news)) return
  const isRepeat =
    unread?.kind === 'bell' && news.kind === 'bell' && unread.message === news.message
  if (!isRepeat) setAttention(pane, news)
}

function note(pane: Transition, patch: Partial<ShellActivity>): void {
  pane.set({ shell: { ...pane.state.shell, ...patch } })
}

/** @param text empty for a bell */
export function noticeHeard(pane: Transition, text: string): void {
  const { agent, lastKeyAt, shell } = pane.state
  const at = pane.now.clock
  const hasText = text.trim() !== ''
  if (agent || (!hasText && at - lastKeyAt < BELL_AFTER_KEY_MS)) return
  const { lastBell } = shell
  if (lastBell && at - lastBell.at < BELL_GAP_MS && (lastBell.hasText || !hasText)) return
  note(pane, { lastBell: { at, hasText } })
  const message = asMessage(text)
  tell(pane, { kind: 'bell', ...(message && { message }) })
}

/** @param entered the line that these keys entered, if they did */
export function shellKeysTyped(pane: Transition, keys: string, entered: string | null): void {
  const isLineEdited = pane.state.shell.isLineEdited || EDITING_KEY.test(keys)
  if (entered !== null) {
    const line = isLineEdited ? null : { text: entered, at: pane.now.clock }
    note(pane, { line, isLineEdited: false })
    // A late look at the processes may have shown a command that had ended.
    if (pane.state.isAtPrompt) forgetCommand(pane)
  } else if (isLineEdited !== pane.state.shell.isLineEdited) note(pane, { isLineEdited })
}

/** The command is named by the line that was typed, where that is known, and else by its program. */
export function commandSeen(pane: Transition, name: string, text: string): void {
  const { agent, shell } = pane.state
  const { command, line } = shell
  if (agent || command?.isAsTyped || command?.text === text) return
  const at = pane.now.clock
  const isAsTyped =
    !command && line !== null && at - line.at < START_AFTER_LINE_MS && line.text.includes(name)
  const words = isAsTyped ? maskArguments(line.text.split(' ')).join(' ') : text
  note(pane, { command: { text: words, isAsTyped, startedAt: command?.startedAt ?? at } })
}

export function forgetCommand(pane: Transition): void {
  if (pane.state.shell.command) note(pane, { command: null })
}

/** @param exitStatus null where the shell does not tell it */
export function commandEnded(
  pane: Transition,
  exitStatus: number | null,
  command: { text: string; startedAt: number } | null = pane.state.shell.command,
): void {
  const { agent, lastKeyAt } = pane.state
  forgetCommand(pane)
  if (!command || agent) return
  if (pane.now.clock - Math.max(command.startedAt, lastKeyAt) < LONG_COMMAND_MS) return
  const message = asMessage(command.text)
  tell(pane, { kind: 'command', message, ...(exitStatus !== null && { exitStatus }) })
}
