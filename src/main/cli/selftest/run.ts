// Runs the selftest's steps within their time, and then removes all that they made.
import { existsSync, rmdirSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { messageOf } from '../../../shared/protocol/messages'
import type { Check } from '../../../shared/protocol/selftest'
import { fillScratch, makeScratchRoot, scratchPaths } from './scratch'
import { STEPS, type Step } from './steps'
import { Trial } from './trial'
import { usersShell } from './users-shell'

/** Leaves time to clean up within a minute. */
export const USUAL_SECONDS = 50
/** Of the usual time, more than the 15 seconds that a host gives a login shell before it names that. */
const STEP_SHARE = 0.4
const CLEAN_UP = 'clean-up'

export const CHECK_NAMES = [...STEPS.map(({ name }) => name), CLEAN_UP]

export function notTried(name: string, why: string): Check {
  return { name, ok: false, tried: false, message: `Not tried: ${why}.` }
}

function failed(name: string, ...sentences: string[]): Check {
  return { name, ok: false, tried: true, message: sentences.join(' ') }
}

async function attempt(
  { name, run }: Step,
  trial: Trial,
  limitMs: number,
  interrupted: AbortSignal,
): Promise<Check> {
  const step = new AbortController()
  const giveUp = (): void => step.abort()
  const timer = setTimeout(giveUp, limitMs)
  interrupted.addEventListener('abort', giveUp)
  const givenUp = new Promise<never>((_, reject) => step.signal.addEventListener('abort', reject))
  trial.lacking = null
  try {
    const message = await Promise.race([run(trial, step.signal), givenUp])
    return { name, ok: true, tried: true, message }
  } catch (error) {
    if (interrupted.aborted) return notTried(name, 'the selftest was interrupted')
    const cause = step.signal.aborted
      ? `${trial.lacking ?? 'It did not finish'} within ${Math.ceil(limitMs / 1000)} s.`
      : messageOf(error)
    return failed(name, cause, ...(await trial.clues()))
  } finally {
    clearTimeout(timer)
    interrupted.removeEventListener('abort', giveUp)
  }
}

async function runSteps(
  trial: Trial,
  limitMs: number,
  interrupted: AbortSignal,
  report: (check: Check) => void,
): Promise<void> {
  const deadline = performance.now() + limitMs
  const passed = new Set<string>()
  for (const step of STEPS) {
    const left = deadline - performance.now()
    const unmet = step.needs.find((name) => !passed.has(name))
    let check: Check
    if (interrupted.aborted) check = notTried(step.name, 'the selftest was interrupted')
    else if (unmet) check = notTried(step.name, `"${unmet}" did not pass`)
    else if (left <= 0) check = notTried(step.name, 'no time was left; --timeout gives more')
    else check = await attempt(step, trial, Math.min(limitMs * STEP_SHARE, left), interrupted)
    if (check.ok) passed.add(check.name)
    report(check)
  }
}

/** One part that fails does not keep the others from being done. */
async function cleanUp(parts: (() => unknown)[]): Promise<Check> {
  const causes: string[] = []
  for (const part of parts) {
    try {
      await part()
    } catch (error) {
      causes.push(messageOf(error))
    }
  }
  if (causes.length > 0) return failed(CLEAN_UP, ...causes)
  const message = "The selftest's processes and files are gone."
  return { name: CLEAN_UP, ok: true, tried: true, message }
}

/** Windows keeps a file for a moment after its process has ended. */
function remove(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder)
  } catch {
    // Another host has begun to use it.
  }
}

/** Reports each of `CHECK_NAMES` once, in that order. */
export async function runSelftest(
  seconds: number,
  interrupted: AbortSignal,
  report: (check: Check) => void,
): Promise<void> {
  const undo: (() => unknown)[] = []
  let trial: Trial | undefined
  try {
    const root = makeScratchRoot()
    const { runtime } = scratchPaths(root)
    if (!existsSync(dirname(runtime))) undo.push(() => removeIfEmpty(dirname(runtime)))
    undo.unshift(
      () => trial?.processes.killAll(),
      () => remove(root),
      () => remove(runtime),
    )
    trial = new Trial(fillScratch(root, usersShell().program))
  } catch (error) {
    const cause = `No scratch folder could be made: ${messageOf(error)}`
    for (const [at, { name }] of STEPS.entries())
      report(at === 0 ? failed(name, cause) : notTried(name, 'there is no scratch folder'))
  }
  if (trial) await runSteps(trial, seconds * 1000, interrupted, report)
  report(await cleanUp(undo))
}
