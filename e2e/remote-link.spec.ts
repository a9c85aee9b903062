import { test } from './support/link-client'
import { expect } from './support/remote'

test('smoke', async ({ client, remote }) => {
  console.time('a')
  const first = await client.connect(remote)
  console.timeLog('a', client.progress)
  await first.close()
  const second = await client.connect(remote)
  console.timeLog('a', client.progress)
  expect(second.pid).toBe(first.pid)
  console.log(await remote.run('find .local -maxdepth 5; .local/share/reprise/reprise host status'))
})
