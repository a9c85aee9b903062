// `reprise selftest`. The work is done by a detached runner, which cleans up however this process ends.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import type { Command } from 'commander'
import type { Check } from '../../../shared/protocol/selftest'
import { connectFor, remoteOf } from '../remote-link'
import { bundleDir, type CommonOptions, print, seconds, verb } from '../support'
import { CHECK_NAMES, notTried, runSelftest, USUAL_SECONDS } from './run'
import { HOST_VERB, runScratchHost } from './scratch-host'

const RUNNER_VERB = 'selftest-runner'
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

async function runAsRunner(timeout: string): Promise<void> {
  const interruption = new AbortController()
  for (const event of ['message', 'disconnect', ...SIGNALS])
    process.on(event, () => interruption.abort())
  if (!process.connected) return
  let sent: Promise<unknown> | undefined
  await runSelftest(Number(timeout), interruption.signal, (check) => {
    // With a callback, a command that has gone is no error.
    sent = new Promise((resolve) => process.send?.(check, resolve))
  })
  await sent
}

async function collectChecks(timeout: number, onCheck: (check: Check) => void): Promise<Check[]> {
  const checks: Check[] = []
  const add = (check: Check): void => {
    checks.push(check)
    onCheck(check)
  }
  const runner = spawn(
    process.execPath,
    [join(bundleDir, 'reprise.cjs'), RUNNER_VERB, String(timeout)],
    {
      detached: true,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      windowsHide: true,
    },
  )
  runner.on('message', add)
  for (const signal of SIGNALS) process.on(signal, () => runner.send('interrupt', () => {}))
  const [status, signal] = await once(runner, 'close')
  for (const name of CHECK_NAMES.slice(checks.length))
    add(notTried(name, `the selftest's own process ended (${signal ?? status})`))
  return checks
}

function lineFor({ name, ok, tried, message }: Check): string {
  const outcome = ok ? 'ok' : tried ? 'FAILED' : '-'
  return `${outcome.padEnd(8)}${name.padEnd(13)}${message}`
}

function summaryOf(checks: Check[]): string {
  const passed = checks.filter(({ ok }) => ok).length
  if (passed === checks.length) return `All ${passed} checks passed.`
  const untried = checks.filter(({ tried }) => !tried).length
  return `${passed} passed, ${checks.length - passed - untried} failed, ${untried} not tried.`
}

async function selftest(options: CommonOptions & { timeout: number }): Promise<void> {
  const { timeout } = options
  const show = (check: Check): void => {
    if (!options.json) print(options, check, lineFor(check))
  }
  const host = remoteOf(options)
  const there =
    host &&
    (await (await connectFor(options)).call('host.selftest', { host, timeoutSeconds: timeout }))
  if (there) there.checks.forEach(show)
  const checks = there ? there.checks : await collectChecks(timeout, show)
  const ok = checks.every((check) => check.ok)
  print(options, { ok, checks }, `\n${summaryOf(checks)}`)
  if (!ok) process.exitCode = 1
}

export function addSelftestVerb(program: Command): void {
  const description = 'try a kill and a resume on this machine, in a scratch folder'
  verb(program, 'selftest', description)
    .option('--timeout <seconds>', 'how long the checks may take together', seconds, USUAL_SECONDS)
    .action(selftest)
  program.command(`${RUNNER_VERB} <seconds>`, { hidden: true }).action(runAsRunner)
  program.command(`${HOST_VERB} <folder>`, { hidden: true }).action(runScratchHost)
}
