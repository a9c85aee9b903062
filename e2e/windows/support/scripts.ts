// Small Node programs for a Wine machine, which keep a diary of what happens to them.
import { expect, type WindowsReprise } from './reprise'
import { NODE } from './wine'

export interface Script {
  argv: string[]
  /** What the program has passed to `note`, in order. */
  notes(): string[]
  /** Waits until the program has run its code. @returns its pid */
  started(): Promise<number>
}

/** The program runs `code`, and then stays until something ends it. */
export function script({ wine }: WindowsReprise, name: string, code = ''): Script {
  const file = wine.write(
    `C:\\scripts\\${name}.js`,
    `const fs = require('node:fs')
    const { spawn } = require('node:child_process')
    const note = (text) => fs.appendFileSync(__filename + '.notes', text + '\\n')
    setInterval(() => {}, 60_000)
    ${code}
    fs.writeFileSync(__filename + '.pid', String(process.pid))`,
  )
  return {
    argv: [NODE, file],
    notes: () => wine.read(`${file}.notes`).split('\n').slice(0, -1),
    async started() {
      await expect.poll(() => wine.read(`${file}.pid`), { intervals: [100] }).not.toBe('')
      return Number(wine.read(`${file}.pid`))
    },
  }
}

/** Those of these scripts that are running. */
export async function running(reprise: WindowsReprise, ...scripts: Script[]): Promise<Script[]> {
  const processes = await reprise.processes()
  return scripts.filter(({ argv }) => processes.some((entry) => entry.argv[1] === argv[1]))
}

/** A program of the same user's that has nothing to do with Reprise. */
export async function startBystander(reprise: WindowsReprise): Promise<Script> {
  const bystander = script(reprise, 'bystander')
  void reprise.run(bystander.argv)
  await bystander.started()
  return bystander
}
