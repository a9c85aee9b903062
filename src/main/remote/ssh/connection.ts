// The ssh processes of one link, with the private folder and the prompts that they share.
import { mkdir, mkdtemp, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { WAITING_HINT } from '../../../shared/protocol/remote'
import type { LinkRequest } from '../link-contract'
import { type Connection, cancelled } from '../transport'
import { serveAskpass } from './askpass-server'
import { destinationArgs, parseDestination } from './destination'
import { lastWords } from './failures'
import { forwardOnMaster, forwardOnOwnSession, forwardOption, freePort } from './forward'
import { findSsh } from './program'
import { SshSession } from './session'

export const SIGNING_IN = 'Signing in'

/** @param canShare whether this ssh has ControlMaster */
export async function startConnection(
  request: LinkRequest,
  canShare: boolean,
): Promise<Connection> {
  const destination = destinationArgs(parseDestination(request.destination))
  const found = await findSsh(request.env)
  await mkdir(request.runtimeDir, { recursive: true, mode: 0o700 })
  const folder = await mkdtemp(join(request.runtimeDir, 'ssh-'))
  const removeFolder = (): Promise<void> =>
    rm(folder, { recursive: true, force: true }).catch(() => {})
  const signingIn = new Set<SshSession>()

  const ask: LinkRequest['ask'] = async (prompt, unwanted) => {
    const askers = [...signingIn]
    const resumes = askers.map(({ watchdog }) => watchdog.pause())
    for (const resume of resumes) unwanted.addEventListener('abort', resume)
    // A server may print an address, and then ask for the code that is shown there.
    const lead = askers.map(({ approval }) => approval?.takeWords())
    const text = [...lead, prompt.text].filter(Boolean).join('\n')
    const answer = await request.ask({ ...prompt, text }, unwanted).catch(() => null)
    for (const resume of resumes) resume()
    if (answer !== null || unwanted.aborted) return answer
    // Told of a refusal, ssh would send an empty password and ask again.
    for (const asker of askers) asker.abandon(cancelled())
    await Promise.all(askers.map(({ exited }) => exited))
    return null
  }
  const askpass = await serveAskpass(folder, request.bundleDir, ask).catch(async (error) => {
    await removeFolder()
    throw error
  })
  const ssh = { ...found, env: { ...found.env, ...askpass.env } }

  const start = (options: string[]): SshSession => {
    // A forward in the user's config may be held by another ssh, theirs or ours.
    const own = [...options, '-o', 'ExitOnForwardFailure=no']
    const started = new SshSession(ssh, [...own, ...request.sshArgs, '-T', ...destination])
    signingIn.add(started)
    void started.reachedOrEnded.then(() => signingIn.delete(started))
    return started
  }
  /** A link that is up shows no progress, so a later sign-in's words lead up to a notice. */
  const noticesOf = (later: SshSession): (() => void) => {
    let shown = new AbortController()
    void later.reachedOrEnded.then(() => shown.abort())
    const printed: string[] = []
    return () => {
      printed.push(later.approval?.takeWords() ?? '')
      shown.abort()
      shown = new AbortController()
      void ask({ kind: 'notice', text: [...printed, WAITING_HINT].join('\n').trim() }, shown.signal)
    }
  }
  // Never the user's own master: closing the link could not end it, and it may be frozen.
  const controlPath = join(folder, 'control').replaceAll('%', '%%')
  const sharing = canShare ? ['-o', 'ControlMaster=yes', '-S', controlPath] : ['-S', 'none']
  // The forwards in the user's config are left for the user's own ssh, which may insist on them.
  const session = start([...sharing, '-o', 'ClearAllForwardings=yes'])

  return {
    session,
    reachShell: () =>
      session.signIn((words) =>
        request.progress({ label: SIGNING_IN, fraction: null, waiting: { words } }),
      ),
    lastWords,
    localPortFor: freePort,
    released: session.exited.then(() => {
      askpass.close()
      return removeFolder()
    }),
    async forward(localPort, remotePort) {
      const option = await forwardOption(localPort, remotePort)
      session.signal.throwIfAborted()
      if (canShare) return forwardOnMaster(ssh, controlPath, option)
      const own = start(['-S', 'none', ...option])
      void session.exited.then(() => own.abandon(session.signal.reason))
      return forwardOnOwnSession(own, localPort, noticesOf(own))
    },
  }
}
