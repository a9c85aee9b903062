// `reprise attach`: a pane in the terminal that runs the command.
import type { Command } from 'commander'
import type { AttachedTerminal, HostClient } from '../../shared/protocol/client'
import { HostError, type TerminalSize } from '../../shared/protocol/messages'
import type { PaneId } from '../../shared/protocol/pane'
import type { HostState } from '../../shared/protocol/state'
import { clampSize } from '../../shared/terminal/size'
import { enterRawMode } from '../platform/raw-terminal'
import { heldKeysNote, overFirstRow } from './held-keys-note'
import { waitingLines } from './remote-link'
import { failWith, printable, warn } from './stderr'
import { type CommonOptions, connect, print, verb } from './support'
import { withoutQueries } from './without-queries'

/** Ctrl+], also as the kitty protocol (with any lock key on) and modifyOtherKeys send it. */
const DETACH_KEY = /\x1d|\x1b\[93(:\d*)*;(5|69|133|197)(:1)?u|\x1b\[27;5;93~/

/** Undoes whatever the pane's program has left on, and ends on a line of its own. */
const RESTORE_TERMINAL = [
  '\x18\x1b[?2026l\x1b[<99u\x1b[=0u\x1b[?47l\x1b[<99u\x1b[=0u\x1b[>4m',
  '\x1b[?9;1000;1002;1003;1004;1006;1016;2004;2031l',
  // One by one, since tmux ignores a soft reset.
  '\x1b[m\x1b(B\x0f\x1b>\x1b[4l\x1b[?1;6l\x1b[?7;25h\x1b[r\x1b[0 q\x1b[999H\r\n',
].join('')

/** Plain text from the last row on, whatever the pane's program was in the middle of. */
const BELOW_THE_PANE = '\x18\x1b[?2026l\x1b[m\x1b(B\x0f\x1b[?6l\x1b[?7h\x1b[r\x1b[999H'

/** What a terminal sends by itself, with no key typed: changes of focus, and the mouse. */
const NOT_TYPED = /\x1b\[([IO]|<[\d;]+[Mm])/g

const KEYS_LOST = 'Keys typed while the link was down were not sent.'

const KEYS_LOST_NOTE = overFirstRow(KEYS_LOST)

/** What to tell while the pane's machine is out of reach. Empty at any other time. */
function offlineLines({ panes, remotes, prompts }: HostState, paneId: PaneId): string[] {
  const pane = panes[paneId]
  const remote = pane?.offline && remotes.find(({ name }) => name === pane.host)
  if (!remote) return []
  const { name, state, message } = remote
  const reconnect = `Run "reprise remote reconnect ${name}" in another terminal.`
  const isAsking = prompts.some(({ host, kind }) => host === name && kind !== 'notice')
  return [
    `${name} is out of reach. Keys are not sent until it is back. Ctrl+] detaches.`,
    ...waitingLines(remote),
    ...prompts.flatMap(({ host, text }) => (host === name ? text.split('\n') : [])),
    ...(state === 'stopped' && message ? message.split('\n') : []),
    ...(state === 'stopped' || isAsking ? [reconnect] : []),
  ]
}

function ownSize(): TerminalSize {
  return clampSize({ cols: process.stdout.columns || 80, rows: process.stdout.rows || 24 })
}

let views = 0

/**
 * Draws the pane, and draws it anew at each change of size, which this terminal cannot follow.
 * @param note is drawn over each whole screen
 */
function show(
  client: HostClient,
  paneId: PaneId,
  onError: (error: HostError) => void,
  note: () => string,
): () => void {
  let current: AttachedTerminal
  const attach = (): void => {
    const view = client.attach(
      paneId,
      (message) => {
        if (message.type === 'size') {
          view.detach()
          attach()
        } else
          process.stdout.write(withoutQueries(message.data), () => view.ack(message.data.length))
        if (message.type === 'screen') process.stdout.write(note())
      },
      onError,
      `view-${++views}`,
    )
    current = view
  }
  attach()
  return () => current.detach()
}

interface PaneScreen {
  update(state: HostState): void
  /** Keys typed out of reach are told of on return, until the next is typed. */
  typed(): void
  /** @returns whether there are lost keys still to tell of */
  stop(): boolean
}

/** Shows the pane, or below its last screen that it is out of reach. */
function showWhileInReach(
  client: HostClient,
  paneId: PaneId,
  onError: (error: HostError) => void,
): PaneScreen {
  let hide: (() => void) | null = null
  let isStopped = false
  let hasLostKeys = false
  let heldNote = ''
  const note = (): string => heldNote || (hasLostKeys ? KEYS_LOST_NOTE : '')
  const told = new Set<string>()
  return {
    update(state) {
      if (isStopped) return
      const lines = offlineLines(state, paneId)
      if (lines.length === 0) {
        const hadNote = heldNote !== ''
        heldNote = heldKeysNote(state.panes[paneId]?.keys, ownSize().cols)
        if (hadNote && !heldNote) {
          hide?.()
          hide = null
        }
        process.stdout.write(heldNote)
        // A link that only stalled sends no fresh screen by itself.
        hide ??= show(client, paneId, onError, note)
        told.clear()
        return
      }
      hide?.()
      hide = null
      for (const line of lines.filter((one) => !told.has(one))) {
        told.add(line)
        process.stdout.write(`${BELOW_THE_PANE}\r\n\x1b[7m${printable(line)}\x1b[m`)
      }
    },
    typed() {
      if (told.size > 0) hasLostKeys = true
      else if (hasLostKeys && !isStopped) {
        hasLostKeys = false
        hide?.()
        hide = show(client, paneId, onError, note)
      }
    },
    stop() {
      isStopped = true
      hide?.()
      return hasLostKeys
    },
  }
}

/** @returns why it ended, unless the user detached */
async function use(client: HostClient, paneId: PaneId): Promise<string | null> {
  const { promise: ended, resolve: end } = Promise.withResolvers<string | null>()
  const fail = ({ message }: HostError): void => end(message)
  // A viewer apart, so that the pane keeps this size while it is drawn anew.
  const keys = client.attach(paneId, () => {}, fail)
  keys.fit(ownSize())
  process.stdout.on('resize', () => keys.fit(ownSize()))
  void client.closed.then(() => end('The host has stopped.'))
  for (const signal of ['SIGTERM', 'SIGHUP', 'SIGINT']) process.on(signal, () => end(null))

  const leaveRawMode = enterRawMode()
  const screen = showWhileInReach(client, paneId, fail)
  client
    .subscribe((state) =>
      state.panes[paneId] ? screen.update(state) : end('The pane has closed.'),
    )
    .catch(fail)
  process.stdin.on('end', () => end(null)).on('error', () => end(null))
  process.stdin.on('data', (data: Buffer) => {
    const at = data.toString('latin1').search(DETACH_KEY)
    const input = at < 0 ? data : data.subarray(0, at)
    if (input.length > 0) keys.input(input)
    if (input.toString('latin1').replace(NOT_TYPED, '')) screen.typed()
    if (at >= 0) end(null)
  })
  const reason = await ended
  const hasLostKeys = screen.stop()
  process.stdout.write(RESTORE_TERMINAL)
  leaveRawMode()
  if (hasLostKeys) warn(KEYS_LOST)
  return reason
}

export function addAttachVerb(program: Command): void {
  verb(program, 'attach <id>', 'use a pane from this terminal; Ctrl+] leaves it running').action(
    async (name: string, options: CommonOptions) => {
      const client = await connect()
      const { id, offline, host } = await client.call('pane.get', { pane: name })
      if (!process.stdin.isTTY || !process.stdout.isTTY)
        throw new HostError('invalid', 'This needs a terminal. Use "pane read" and "pane send".')
      if (id === process.env.REPRISE_PANE)
        throw new HostError('invalid', 'That is the pane that this command is running in.')
      if (offline) throw new HostError('failed', `${host} is out of reach. See "reprise doctor".`)
      const reason = await use(client, id)
      if (reason) return failWith([reason])
      const isOffline = (await client.call('state.get', {})).panes[id]?.offline
      const left = isOffline ? `${host} is still out of reach.` : `The pane ${id} is still running.`
      print(options, { id, detached: true }, `Detached. ${left}`)
    },
  )
}
