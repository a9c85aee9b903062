// The selftest's steps, in order. Each returns what it saw, or throws the cause of its failure.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { isRunning, type ProcessInfo, processTable } from '../../platform/processes'
import { AGENT, INNER_FOLDER, PLAIN_PROGRAM, STAND_IN_BUNDLE } from './scratch'
import { isAlive } from './scratch-processes'
import type { Trial } from './trial'
import { usersShell } from './users-shell'

export interface Step {
  name: string
  /** The step is tried only if these have passed. */
  needs: string[]
  /** @param signal aborts when the step is given up */
  run(trial: Trial, signal: AbortSignal): Promise<string>
}

const FIRST_PROMPT = 'first turn'
const SECOND_PROMPT = 'second turn'
const STOP_SECONDS = 5

/** macOS may give a name back with its accents as separate characters. */
function isSameFolder(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && a.normalize() === b?.normalize()
}

/** With a space before it, which tools that keep a history of their own take as "do not record". */
function typeCommand(trial: Trial, command: string): Promise<void> {
  return trial.enter(` ${command}`)
}

async function agentProcess(trial: Trial): Promise<ProcessInfo> {
  const pid = trial.entries('started').at(-1)?.pid
  const found = pid && (await processTable.get(pid))
  if (!found) throw new Error('The agent is not among the processes that the system lists.')
  return found
}

/** @returns the earlier prompts that the agent had when it answered */
async function takeTurn(trial: Trial, signal: AbortSignal, prompt: string): Promise<string[]> {
  const { since } = await trial.pane()
  const turn = (): string[] | undefined =>
    trial.entries('turn').find((entry) => entry.prompt === prompt)?.earlier
  await trial.enter(prompt)
  await trial.until(signal, 'The agent did not get the prompt', () => turn() !== undefined)
  await trial.until(signal, 'No hooks told of the start and end of a turn', async () => {
    const pane = await trial.pane()
    return pane.status === 'idle' && pane.since !== since
  })
  return turn() ?? []
}

async function host(trial: Trial): Promise<string> {
  await trial.startHost()
  const { version, platform } = await trial.client.call('host.info', {})
  const { electron, node } = process.versions
  return `Reprise ${version} started a host on ${platform}, with ${electron ? `Electron ${electron}` : `Node ${node}`}.`
}

async function pty(trial: Trial, signal: AbortSignal): Promise<string> {
  const shows = (text: string) => async (): Promise<boolean> =>
    (await trial.screen()).includes(text)
  const word = `x${randomUUID().slice(0, 8)}`
  await trial.open(trial.scratch.root, [PLAIN_PROGRAM, '--echo'])
  await trial.until(signal, 'A program in a pane did not greet', shows('Listening.'))
  await trial.enter(word)
  await trial.until(signal, 'A program in a pane did not answer keys', shows(word.toUpperCase()))
  return 'A program had a terminal, read keys from it and answered on its screen.'
}

async function shell(trial: Trial, signal: AbortSignal): Promise<string> {
  const { project, readyFile, readsUsersFiles, shell: program } = trial.scratch
  const { missing } = usersShell()
  if (missing) throw new Error(`${missing}, the shell in your settings, was not found.`)
  await trial.open(project)
  await trial.until(signal, `${program} did not reach its prompt`, async () => {
    const pane = await trial.pane().catch(() => null)
    if (!pane || pane.restore.state === 'blocked')
      throw new Error(`${program} ended as it started. Check its start-up files.`)
    return readyFile ? existsSync(readyFile) : (await trial.screen()).trim() !== ''
  })
  return readsUsersFiles
    ? `${program} started, with your start-up files.`
    : `${program} started. Your start-up files were not read, since it might have written to your history.`
}

async function folder(trial: Trial, signal: AbortSignal): Promise<string> {
  const inner = join(trial.scratch.project, INNER_FOLDER)
  await typeCommand(trial, `cd "${INNER_FOLDER}"`)
  let hasTypedFullPath = false
  await trial.until(signal, 'The pane did not follow cd', async () => {
    const { cwd } = await trial.pane()
    // A start-up file has changed folder. Otherwise no accent is typed, as a shell may lack a locale.
    const isElsewhere = ![inner, trial.scratch.project].some((one) => isSameFolder(cwd, one))
    if (isElsewhere && !hasTypedFullPath) await typeCommand(trial, `cd "${inner}"`)
    hasTypedFullPath ||= isElsewhere
    trial.lacking = `The pane did not follow cd from ${cwd} to ${inner}`
    return isSameFolder(cwd, inner)
  })
  return 'The pane followed cd, in a folder with spaces and accents.'
}

async function typedAgent(trial: Trial, signal: AbortSignal): Promise<string> {
  await typeCommand(trial, AGENT)
  await trial.until(
    signal,
    'The typed agent did not start',
    () => trial.entries('started').length > 0,
  )
  await trial.until(signal, 'The typed agent started, but Reprise did not take it up', async () => {
    return (await trial.pane()).agent === AGENT
  })
  return 'An agent that was typed at the prompt became that of the pane.'
}

async function hook(trial: Trial, signal: AbortSignal): Promise<string> {
  await trial.until(signal, "No hook brought the agent's session to the host", async () => {
    return (await trial.pane()).sessionId === trial.sessionId()
  })
  await takeTurn(trial, signal, FIRST_PROMPT)
  return "Hooks told the host of the agent's session, and of a turn."
}

async function resume(trial: Trial, signal: AbortSignal): Promise<string> {
  const sessionId = trial.sessionId()
  const killed = await agentProcess(trial)
  await trial.processes.killAll()
  if (await isRunning(killed)) throw new Error('The agent outlived the kill.')
  // As a reboot would.
  rmSync(trial.scratch.paths.runtime, { recursive: true, force: true, maxRetries: 5 })
  signal.throwIfAborted()
  await trial.startHost()
  await trial.until(signal, 'The resumed agent did not confirm its session', async () => {
    const { state, reason } = (await trial.pane()).restore
    if (state === 'pending' || state === 'launched') return false
    if (state === 'confirmed') return true
    throw new Error(`The pane came back as ${reason ? `${state} (${reason})` : state}.`)
  })
  if ((await trial.pane()).sessionId !== sessionId) throw new Error('Another session came back.')
  const [before, after] = trial.entries('started').map(({ cwd }) => cwd)
  if (!isSameFolder(before, after))
    throw new Error(`The agent came back in ${after}, not ${before}.`)
  if (!isDeepStrictEqual(await takeTurn(trial, signal, SECOND_PROMPT), [FIRST_PROMPT]))
    throw new Error('The agent came back without its earlier turn.')
  return 'After the host, shell and agent were killed, the agent came back in its folder, with its earlier turn.'
}

async function stop(trial: Trial, signal: AbortSignal): Promise<string> {
  const agent = await agentProcess(trial)
  const { cwd } = await trial.pane()
  signal.throwIfAborted()
  // The agent's own program, in the agent's folder, but in no pane.
  const bystander = trial.processes.start([STAND_IN_BUNDLE, '--idle'], cwd, [
    'pipe',
    'ignore',
    'ignore',
  ])
  await once(bystander, 'spawn')
  trial.lacking = 'The stop did not finish'
  const { problems = [] } =
    (await trial.client.call('host.stop', { timeoutSeconds: STOP_SECONDS })) ?? {}
  if (problems.length > 0) throw new Error(problems.join(' '))
  await trial.until(signal, 'The host did not end', () => !isAlive(trial.host.process))
  if (!isAlive(bystander) || !(await processTable.get(bystander.pid ?? 0)))
    throw new Error('The stop ended a process that was in no pane.')
  if (await isRunning(agent)) throw new Error('The agent outlived the stop.')
  if (trial.entries('stopped').length === 0)
    throw new Error('The agent was ended outright, with no chance to finish.')
  return 'A planned stop let the agent finish, and spared a process that was in no pane.'
}

export const STEPS: Step[] = [
  { name: 'host', needs: [], run: host },
  { name: 'pty', needs: ['host'], run: pty },
  { name: 'shell', needs: ['host'], run: shell },
  { name: 'folder', needs: ['shell'], run: folder },
  { name: 'typed-agent', needs: ['shell'], run: typedAgent },
  { name: 'hook', needs: ['typed-agent'], run: hook },
  { name: 'resume', needs: ['hook'], run: resume },
  { name: 'stop', needs: ['resume'], run: stop },
]
