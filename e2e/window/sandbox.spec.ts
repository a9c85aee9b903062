// A plain user with no user namespaces is in e2e/install/sandbox.install.ts.
import { readFileSync } from 'node:fs'
import { expect, test } from '../support/window'

test('as root, the window opens only once the sandbox has been turned off by name @privileged', async ({
  reprise,
  display,
}) => {
  const env = { DISPLAY: String(display), XAUTHORITY: process.env.XAUTHORITY ?? '' }
  expect(await reprise.cliWith({ env }, 'open')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('\n  export REPRISE_NO_SANDBOX=1\n'),
  })
  expect(await reprise.cli('host', 'status')).toMatchObject({ status: 1 })

  const asked = { ...env, REPRISE_NO_SANDBOX: '1' }
  expect(await reprise.cliWith({ env: asked }, 'open')).toMatchObject({ status: 0 })
  const { mode, pid } = await reprise.json('host', 'status')
  expect(mode).toBe('app')
  expect(readFileSync(`/proc/${pid}/cmdline`, 'utf8')).toContain('--no-sandbox')
})
