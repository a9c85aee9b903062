// The fixture for tests of the window that have a remote machine.
import { appendFileSync, copyFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { mergeTests } from '@playwright/test'
import { findProgram } from '../../src/main/platform/programs'
import { test as remoteTest } from './remote'
import type { Reprise } from './reprise'
import { quote } from './ssh/account'
import type { RemoteMachine } from './ssh/remote-machine'
import { type AppWindow, expect, type PaneOnScreen, test as windowTest } from './window'

export const test = mergeTests(remoteTest, windowTest)

/** Puts the remote into the scratch user's ssh config. Call it before the app starts. */
export function addToSshConfig({ machine, env }: Reprise, remote: RemoteMachine): void {
  const config = join(machine.home, '.ssh/config')
  const bin = join(machine.home, 'bin')
  for (const folder of [join(config, '..'), bin]) mkdirSync(folder)
  copyFileSync(remote.clientConfig, config)

  // ssh finds its config by the account's home, whatever HOME says, and that is the real one.
  const ssh = findProgram('ssh', env, '.')
  if (!ssh) throw new Error('There is no ssh on the PATH.')
  const wrapper = `#!/bin/sh\nexec ${quote(ssh)} -F ${quote(config)} "$@"\n`
  writeFileSync(join(bin, 'ssh'), wrapper, { mode: 0o755 })
  env.PATH = `${bin}:${env.PATH}`
  appendFileSync(join(machine.home, '.profile'), `PATH=${quote(bin)}:$PATH\n`)
}

/** Types into a dialog's field, which must have the focus, and submits it. */
export async function answer(window: AppWindow, question: RegExp, text: string): Promise<void> {
  await expect(window.page.getByLabel(question)).toBeFocused()
  await window.page.keyboard.type(text)
  await window.page.keyboard.press('Enter')
}

export async function connectTo(window: AppWindow, address: string): Promise<void> {
  await window.button('Connect over SSH…').click()
  await window.page.getByRole('combobox', { name: 'Host' }).fill(address)
  await window.page.keyboard.press('Enter')
}

/** Opens `~/project` from the remote folder browser. @returns its shell */
export function openProject(window: AppWindow): Promise<PaneOnScreen> {
  return window.paneFrom(async () => {
    await window.page.getByRole('combobox', { name: 'Folder' }).fill('~/project/')
    await window.page.keyboard.press('Enter')
  })
}
