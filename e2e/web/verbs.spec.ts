// What `reprise web` prints.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../support/reprise'
import { quote } from '../support/ssh/account'

test('the QR code fits a terminal of 24 rows', async ({ reprise }) => {
  await reprise.json('web', 'start', '--port', '0', '--url', 'https://laptop.tailnet-name.example')
  const shell = await reprise.open(undefined, { size: { cols: 80, rows: 24 } })
  await reprise.enter(shell, `${reprise.command.map(quote).join(' ')} web pair; echo $((6*7))x`)
  await reprise.untilText(shell, '42x')
  const rows = (await reprise.read(shell)).split('\n')
  const top = rows.findIndex((row) => /^█+$/.test(row))
  expect(rows[top - 1]).toBe('Role: everything.')
  expect(rows.indexOf('42x') - top).toBeLessThan(24)
})

test('a port that is no number, and a damaged file, are named with the way out', async ({
  reprise,
}) => {
  expect((await reprise.cli('web', 'start', '--port', 'abc')).stderr).toContain('Give a port')
  await reprise.json('web', 'start', '--port', '0')
  const file = join(reprise.paths.home, 'web.json')
  for (const damaged of [readFileSync(file, 'utf8').slice(0, 50), '']) {
    await reprise.powerOff()
    writeFileSync(file, damaged)
    await reprise.start()
    expect(await reprise.cli('web', 'status')).toMatchObject({
      status: 1,
      stdout: 'Browsers are not served.\n',
      stderr: expect.stringMatching(/web.json is damaged.*reprise web start/),
    })
  }
  expect(await reprise.json('web', 'start', '--port', '0')).toMatchObject({ problem: null })
})
