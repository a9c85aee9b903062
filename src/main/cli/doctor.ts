import type { Command } from 'commander'
import { writeBugReport } from './bug-report'
import { examine } from './findings'
import { type CommonOptions, print, table, verb } from './support'

async function doctor(options: CommonOptions & { bundle?: string | true }): Promise<void> {
  const findings = await examine(options)
  const healthy = findings.every(({ level }) => level !== 'problem')
  if (options.bundle) {
    const chosen = options.bundle === true ? undefined : options.bundle
    const bundle = await writeBugReport(findings, chosen)
    const text = `Wrote ${bundle}. It names your folders and remotes, so read it before you share it.`
    print(options, { healthy, findings, bundle }, text)
    return
  }
  const rows = findings.flatMap(({ level, subject, detail, fix }) => [
    [level, subject, detail],
    ...(fix ? [['', '', fix]] : []),
  ])
  print(options, { healthy, findings }, table(rows))
  if (!healthy) process.exitCode = 1
}

export function addDoctorVerb(program: Command): void {
  verb(program, 'doctor', 'look over agents, hooks, stores and the host, each with its fix')
    .option('--bundle [file]', 'write a file for a bug report, with no secrets or conversations')
    .action(doctor)
}
