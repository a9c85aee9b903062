import { randomUUID } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { textOf } from './files'
import type { Machine } from './machine'
import type { PaneOnScreen } from './window-driver'

/** Runs a script in the pane's shell. */
export async function runScript(pane: PaneOnScreen, { home }: Machine, script: string) {
  const name = `${randomUUID().slice(0, 8)}.sh`
  writeFileSync(join(home, name), script)
  await pane.run(`clear; bash ~/${name}`)
}

/** Starts a program that runs `first`, and then keeps all it is sent. @returns a way to read that */
export async function record(pane: PaneOnScreen, machine: Machine, first = ':') {
  const file = join(machine.home, randomUUID())
  await runScript(pane, machine, `stty raw -echo\n${first}\necho recording\nexec cat >${file}\n`)
  await expect(pane.screen).toContainText('recording')
  return () => textOf(file)
}
