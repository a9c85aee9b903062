// Wine has one account, so these show what the pipe says of itself, and not another user being refused.
import { expect, test, type WindowsReprise } from './support/reprise'
import { script } from './support/scripts'
import { NODE } from './support/wine'

/** Wine's user. */
const SID = 'S-1-5-21-0-0-0-1000'

async function askAboutPipe(reprise: WindowsReprise, what: 'name' | 'security'): Promise<string> {
  const program = reprise.wine.bundle('e2e/windows/support/inside/pipe.ts')
  const { stdout, stderr } = await reprise.run([NODE, program, what])
  expect(stderr).toBe('')
  return stdout
}

test('the user owns the pipe, and is alone on its access list', async ({ reprise }) => {
  await reprise.start()
  expect(await askAboutPipe(reprise, 'security')).toBe(`O:${SID}D:(A;;FA;;;${SID})`)
})

test("a host starts and is reached although its pipe's name is taken", async ({ reprise }) => {
  // Wine makes the administrators this pipe's owner, so to a client it is another account's.
  const name = JSON.stringify(await askAboutPipe(reprise, 'name'))
  const squatter = script(
    reprise,
    'squatter',
    `require('node:net')
      .createServer((client) => client.on('error', () => {}).on('data', () => note('was sent data')))
      .listen(${name})`,
  )
  void reprise.run(squatter.argv)
  await squatter.started()

  const pid = await reprise.start()
  expect(await reprise.json('host', 'status')).toMatchObject({ running: true, pid })
  await reprise.json('host', 'stop')
  expect(await reprise.cli('host', 'status')).toMatchObject({ status: 1 })
  expect(squatter.notes()).toEqual([])
})
