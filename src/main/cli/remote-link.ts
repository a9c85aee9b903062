// Waiting for a remote from a terminal: its progress, and ssh's questions.
import { createInterface } from 'node:readline/promises'
import { Writable } from 'node:stream'
import type { HostClient } from '../../shared/protocol/client'
import { HostError } from '../../shared/protocol/messages'
import { type RemoteInfo, type SshPrompt, WAITING_HINT } from '../../shared/protocol/remote'
import { type HostState, LOCAL_HOST } from '../../shared/protocol/state'
import { printable, warn } from './stderr'
import { type CommonOptions, connect } from './support'

/** The remote that `--host` names; null for this machine. */
export function remoteOf({ host }: CommonOptions): string | null {
  return host === undefined || host === LOCAL_HOST ? null : host
}

export function findRemote({ remotes }: HostState, name: string): RemoteInfo {
  const remote = remotes.find((one) => one.name === name)
  if (remote) return remote
  throw new HostError('not-found', `There is no host "${name}". See "reprise remote list".`)
}

/** What to tell of a sign-in that may need approval outside ssh. Empty at any other time. */
export function waitingLines({ progress }: RemoteInfo): string[] {
  return progress?.waiting
    ? [WAITING_HINT, ...progress.waiting.words.split('\n').filter(Boolean)]
    : []
}

async function askInTerminal(
  { kind, text }: SshPrompt,
  signal: AbortSignal,
): Promise<string | null> {
  process.stderr.write(`${printable(text.trimEnd())} `)
  const unseen = new Writable({ write: (_chunk, _encoding, done) => done() })
  const output = kind === 'secret' ? unseen : process.stderr
  const lines = createInterface({ input: process.stdin, output, terminal: true })
  const cancelled = new Promise<null>((resolve) => lines.once('close', () => resolve(null)))
  const answer = await Promise.race([lines.question('', { signal }).catch(() => null), cancelled])
  lines.close()
  if (kind === 'secret') process.stderr.write('\n')
  return kind === 'confirm' && answer?.trim() !== 'yes' ? null : answer
}

/** Shows how the link is doing, and answers for it, until the command ends. */
async function followLink(
  client: HostClient,
  name: string,
  onState: (remote: RemoteInfo | undefined) => void,
): Promise<void> {
  const asking = new Map<string, AbortController>()
  let shown: string[] = []
  await client.subscribe(({ remotes, prompts }) => {
    const remote = remotes.find((one) => one.name === name)
    const lines = remote?.progress ? [remote.progress.label, ...waitingLines(remote)] : []
    for (const line of lines) if (!shown.includes(line)) warn(`${name}: ${line}`)
    shown = lines
    // A window may have answered first.
    for (const [id, question] of asking) if (!prompts.some((one) => one.id === id)) question.abort()
    for (const prompt of prompts.filter(({ id, host }) => host === name && !asking.has(id))) {
      const question = new AbortController()
      asking.set(prompt.id, question)
      if (prompt.kind === 'notice') warn(prompt.text)
      else if (!process.stdin.isTTY)
        warn(`${name} asks: ${prompt.text.trim()} Answer in the window, or run this in a terminal.`)
      else {
        void askInTerminal(prompt, question.signal)
          .then((answer) => client.call('remote.answer', { promptId: prompt.id, answer }))
          .catch(() => {})
      }
    }
    onState(remote)
  })
}

/** Waits out the try that is under way. */
export function linkOutcome(client: HostClient, name: string): Promise<RemoteInfo> {
  return new Promise((resolve, reject) => {
    void client.closed.then(() => reject(new HostError('disconnected', 'The host stopped.')))
    followLink(client, name, (remote) => {
      if (!remote)
        reject(new HostError('not-found', `There is no host "${name}". See "reprise remote list".`))
      else if (remote.state !== 'connecting') resolve(remote)
    }).catch(reject)
  })
}

/** Waits out a try that this command has started, which Ctrl+C therefore cancels. */
export async function ownLinkOutcome(client: HostClient, name: string): Promise<RemoteInfo> {
  // If the host has gone, the wait ends by that.
  const cancel = (): void => void client.call('remote.disconnect', { host: name }).catch(() => {})
  process.once('SIGINT', cancel)
  try {
    return await linkOutcome(client, name)
  } finally {
    process.off('SIGINT', cancel)
  }
}

export function requireConnected(remote: RemoteInfo): RemoteInfo {
  if (remote.state === 'connected' || remote.state === 'updating') return remote
  throw new HostError(
    'failed',
    `${remote.name} is out of reach. ${remote.message ?? 'It has stopped answering.'}`,
  )
}

/** The local host, once the remote that `--host` names has had its try. */
export async function connectFor(options: CommonOptions): Promise<HostClient> {
  const client = await connect()
  const name = remoteOf(options)
  if (name) await linkOutcome(client, name)
  return client
}

/** Lists cover every host unless `--host` picks one. */
export function onChosenHost<T extends { host: string }>(options: CommonOptions, items: T[]): T[] {
  return items.filter(({ host }) => options.host === undefined || host === options.host)
}
