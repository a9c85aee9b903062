import { appendFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { checkout, type Reprise } from './reprise'

type Switch = 'eager' | 'gate' | 'open' | 'stubborn' | 'crash' | 'amnesia' | 'registers'

export interface LedgerEntry {
  pane: string
  what: 'started' | 'announced' | 'acknowledged' | 'duplicate' | 'input'
  detail: string
}

export interface StandIn {
  program: string
  set(name: Switch): void
  clear(name: Switch): void
  /** What every stand-in process has done, in order. */
  ledger(what?: LedgerEntry['what']): LedgerEntry[]
}

/** Puts the scripted stand-in on PATH as `claude`. Call it before the host starts. */
export function useStandIn({ machine, env }: Pick<Reprise, 'machine' | 'env'>): StandIn {
  const control = join(machine.home, 'stand-in')
  const bin = join(control, 'bin')
  cpSync(join(checkout, 'e2e/support/stand-in'), bin, { recursive: true })
  mkdirSync(join(machine.home, '.claude/projects/stand-in'), { recursive: true })
  writeFileSync(join(control, 'ledger'), '')
  env.PATH = `${bin}:${env.PATH}`
  appendFileSync(join(machine.home, '.profile'), `export PATH='${bin}':$PATH\n`)
  return {
    program: join(bin, 'claude'),
    set: (name) => writeFileSync(join(control, name), ''),
    clear: (name) => rmSync(join(control, name), { force: true }),
    ledger: (wanted) =>
      [...readFileSync(join(control, 'ledger'), 'utf8').matchAll(/^(\S*) (\w+) (.*)\n/gm)]
        .map(([, pane, what, detail]) => ({ pane, what, detail }) as LedgerEntry)
        .filter(({ what }) => !wanted || what === wanted),
  }
}
