import { expect, test } from 'vitest'
import { PaneNames } from './pane-names'
import { testServer } from './test-support/server'

test('a name that another pane has, on any host, is refused to a new, renamed or reopened pane', async () => {
  const client = await testServer().connect()
  const create = (id, name, host = 'local') =>
    client.call('pane.create', { id, name, host, cwd: '/' })
  await create('p_1', 'api')
  await expect(create('p_2', 'api', 'box')).rejects.toThrow('"api" is taken by pane p_1')
  await expect(create('p_2', 'p_1')).rejects.toThrow('taken')
  await create('p_2', 'web', 'box')
  await expect(client.call('pane.rename', { pane: 'api', name: ' web ' })).rejects.toThrow(
    'p_2 on box',
  )
  await client.call('pane.rename', { pane: 'api', name: 'api' })

  await client.call('pane.close', { pane: 'api' })
  await create('p_3', 'api')
  await expect(client.call('pane.reopen', {})).rejects.toThrow('Rename or close')
  await client.call('pane.close', { pane: 'api' })
  await client.call('pane.reopen', { paneId: 'p_1' })
})

test('a name is kept for a pane that is still being opened, and freed if that fails', async () => {
  const names = new PaneNames(() => ({ panes: {} }))
  const opening = Promise.withResolvers()
  const first = names.give('api', 'p_1', '', () => opening.promise)
  const second = () => names.give('api', 'p_2', '', async () => 'opened')
  await expect(second()).rejects.toThrow('being opened')
  opening.reject(new Error('No such folder'))
  await expect(first).rejects.toThrow('No such folder')
  expect(await second()).toBe('opened')
})

test.each(['a\nb', 'a\n', 'a\tb', '\x1b[2J', 'a\u0085b', 'a\u2028b'])(
  '%j is no name',
  async (name) => {
    const client = await testServer().connect()
    await expect(client.call('pane.create', { id: 'p_1', name })).rejects.toThrow(
      'one line of text',
    )
  },
)
