import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { AGENTS } from '../../src/main/agents/registry'
import { filesHolding, filesUnder, textOf, writeFile } from '../support/files'
import { BOUND_BY_PERMISSIONS } from '../support/privileges'
import { expect, test } from '../support/reprise'

const managed = Object.values(AGENTS).filter(({ managedHooks }) => managedHooks)

for (const { id, name } of managed) {
  const tag = id === 'hermes' ? '' : ' @long'
  test(`removing hooks from ${name}'s read-only config fails, and can be tried again${tag}`, async ({
    machine,
    reprise,
  }) => {
    const home = join(machine.root, 'other home')
    writeFile(join(home, '.profile'), '')
    reprise.env.HOME = home
    reprise.command = [...BOUND_BY_PERMISSIONS, ...reprise.command]
    const isInstalled = async () =>
      (await reprise.json('hooks', 'status', id))[0].state === 'installed'
    await reprise.json('hooks', 'install', id)
    const consent = textOf(reprise.paths.consentFile)
    expect(filesUnder(home).length).toBeGreaterThan(1)

    execFileSync('chmod', ['-R', 'a-w', home])
    try {
      const { status, stderr } = await reprise.cli('hooks', 'remove', id)
      expect(status).toBe(1)
      expect(stderr).toMatch(/were not all removed.*permission denied/is)
      await reprise.start()
      expect((await reprise.cli('hooks', 'remove')).status).toBe(1)
      await expect(reprise.call('hooks.remove', { agent: id })).rejects.toThrow(
        /permission denied/i,
      )
      expect(textOf(reprise.paths.consentFile)).toBe(consent)
      expect(await isInstalled()).toBe(true)
    } finally {
      execFileSync('chmod', ['-R', 'u+w', home])
      await reprise.cli('host', 'stop')
    }

    await reprise.json('hooks', 'remove', id)
    expect(await isInstalled()).toBe(false)
    expect(filesHolding(home, 'eprise')).toEqual([])
  })
}
