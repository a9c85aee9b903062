import { expect, test } from 'vitest'
import { METHODS } from '../../shared/protocol/methods'
import { testServer } from './test-support/server'

test('every row has the params that its route and its focus are read from', () => {
  const routedBy = {
    'named-machine': 'host',
    'pane-machine': 'pane',
    'closed-pane-machine': 'paneId',
    'place-machine': 'workspaceId',
  }
  for (const [method, { on, opens, params }] of Object.entries(METHODS)) {
    const needed = [routedBy[on], opens, opens && 'focus'].filter(Boolean)
    expect(Object.keys(params.shape), method).toEqual(expect.arrayContaining(needed))
  }
})

test("a call goes to its pane's machine by id, and to a named machine without the name", async () => {
  const { connect, reached } = testServer()
  const client = await connect()
  await client.call('pane.create', { id: 'p_far', host: 'box', cwd: '/', name: 'api' })
  reached.length = 0
  await client.call('pane.read', { pane: 'api', lines: 3 })
  await client.call('git.loss', { host: 'box', cwd: '/src' })
  await client.call('git.loss', { cwd: '/src' })
  expect(reached).toEqual([
    ['box', 'pane.read', { pane: 'p_far', lines: 3 }],
    ['box', 'git.loss', { cwd: '/src' }],
    ['local', 'git.loss', { cwd: '/src' }],
  ])
})

test('an id that a pane on another machine has, open or closed, is refused', async () => {
  const client = await testServer().connect()
  await client.call('pane.create', { id: 'job1', cwd: '/' })
  const again = () => client.call('pane.create', { id: 'job1', host: 'box', cwd: '/' })
  await expect(again()).rejects.toThrow('A pane on local already has the id "job1".')
  await client.call('pane.close', { pane: 'job1' })
  await expect(again()).rejects.toThrow('A pane on local already has the id "job1".')
})

test("a remote pane's id does not catch what is sent to a local pane's name", async () => {
  const { connect, reached } = testServer()
  const client = await connect()
  await client.call('pane.create', { id: 'p_here', cwd: '/', name: 'api' })
  await client.call('pane.create', { id: 'api', host: 'box', cwd: '/' })
  reached.length = 0
  await expect(client.call('pane.send', { pane: 'api', text: 'hello' })).rejects.toThrow(
    '"api" is the id of a pane on box, and the name of p_here.',
  )
  expect(reached).toEqual([])
})

test('a Changes pane needs a place to open in', async () => {
  const client = await testServer().connect()
  await expect(client.call('changes.open', {})).rejects.toThrow('needs a pane or a workspaceId')
})

test('a blank commit message is refused in plain words', async () => {
  const client = await testServer().connect()
  await expect(client.call('git.commit', { cwd: '/', message: ' ' })).rejects.toThrow(
    'message: must not be blank',
  )
})
