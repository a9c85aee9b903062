import { expect, test } from 'vitest'
import { METHODS } from '../../shared/protocol/methods'
import { testServer } from './test-support/server'

// Written out, so that a row cannot be opened to a lesser role by a slip in the table.
const WATCH = [
  ...['host.info', 'host.ping', 'state.get', 'state.subscribe', 'restore.report'],
  ...['terminal.attach', 'terminal.detach', 'connection.ownView', 'connection.lowerRole'],
  ...['workspace.activate', 'tab.activate', 'pane.focus', 'pane.zoom'],
  ...['pane.get', 'pane.read', 'pane.history', 'pane.turns', 'history.list', 'history.read'],
  ...['git.changes', 'git.diff', 'pane.queue', 'pane.awaitPrompt', 'pane.list', 'pane.tokens'],
  'pane.heldText',
  ...['git.worktrees', 'git.content', 'git.search', 'review.notes', 'pane.timeline'],
]
const REPLY = [
  ...WATCH,
  'pane.send',
  'pane.continue',
  'pane.resend',
  'pane.seen',
  'pane.prompt',
  'pane.answer',
  'queue.edit',
  'queue.drop',
  'queue.pause',
  'queue.sendAgain',
  ...['review.comment', 'review.dropComment', 'review.markViewed', 'review.send'],
]

async function withPane(fields = {}) {
  const server = testServer()
  const owner = await server.connect()
  const pane = await owner.call('pane.create', { id: 'p_a' })
  server.feed.setPane({ ...pane, ...fields })
  server.reached.length = 0
  return { ...server, owner }
}

test.each([
  ['watch', WATCH],
  ['reply', REPLY],
  ['agent', [...WATCH, 'pane.prompt', 'task.start']],
  ['everything', Object.keys(METHODS)],
])('the role %s may call its methods, and every other refusal names it', async (role, allowed) => {
  const { connect, reached } = testServer()
  const client = await connect(role)
  for (const [method, row] of Object.entries(METHODS)) {
    // No method takes a list, so a call that gets past the role fails on its params.
    await expect(client.call(method, [])).rejects.toMatchObject(
      allowed.includes(method)
        ? { code: 'invalid' }
        : {
            code: 'forbidden',
            message: `This connection has the role "${role}", and ${method} needs "${row.role}".`,
          },
    )
  }
  expect(reached).toEqual([])
})

test.each([
  ['watch', ['ack']],
  ['reply', ['ack']],
  ['everything', ['input', 'fit', 'ack']],
])(
  "of a viewer's keys, sizes and acknowledgements, the role %s passes on %j",
  async (role, sent) => {
    const { connect, reached } = await withPane()
    const client = await connect(role)
    const terminal = client.attach('p_a', () => {}, expect.unreachable)
    terminal.input(new Uint8Array([13]))
    terminal.fit({ cols: 20, rows: 5 })
    terminal.ack(1)
    await client.call('host.ping', {})
    expect(reached.map(([, what]) => what)).toEqual(sent)
  },
)

test('a client can lower its role, and never raise it', async () => {
  const { owner } = await withPane()
  await owner.call('connection.lowerRole', { role: 'reply' })
  await owner.call('connection.lowerRole', { role: 'watch' })
  for (const role of ['reply', 'everything'])
    await expect(owner.call('connection.lowerRole', { role })).rejects.toThrow('role "watch"')
  await expect(owner.call('pane.seen', { pane: 'p_a' })).rejects.toThrow('role "watch"')
})

test('a watcher moves its own view, and neither the main view nor what is stored', async () => {
  const { connect, owner, disk } = await withPane()
  await owner.call('pane.create', { id: 'p_b', split: { pane: 'p_a', direction: 'row' } })
  const before = owner.state.layout
  const watcher = await connect('watch')
  await watcher.call('pane.zoom', { pane: 'p_a', zoomed: true })
  expect(watcher.state.layout.workspaces[0].tabs).toMatchObject([
    { focusedPaneId: 'p_a', zoomed: true },
  ])
  expect([owner.state.layout, disk.layout]).toEqual([before, before])
})

test("panes' records go only to the role everything, also after it is lowered", async () => {
  const { connect, owner, feed } = await withPane()
  const watcher = await connect('watch')
  await expect(watcher.call('state.subscribe', { records: true })).rejects.toThrow('role "watch"')
  await owner.subscribe((state) => Object.assign(owner, { state }), { records: true })
  expect(owner.state.panes.p_a).toHaveProperty('record')
  await owner.call('connection.lowerRole', { role: 'reply' })
  feed.setPane({ ...feed.state.panes.p_a, name: 'later' })
  await owner.call('host.ping', {})
  expect(owner.state.panes.p_a).toEqual(feed.state.panes.p_a)
})

test.each([
  ['idle', 'two\nlines', true],
  ['working', 'next', true],
  ['idle', '\x03\x03ls\r', false],
  ['idle', '!touch file', false],
  ['idle', ' /exit', false],
  ['idle', 'first\n!touch file', false],
  ['idle', 'read /etc/hosts!', true],
  ['shell', 'ls', false],
  ['asleep', 'ls', false],
])('to a pane that is %s, the role reply may send %j: %s', async (status, text, isAllowed) => {
  const { connect, reached } = await withPane({ status })
  const sent = (await connect('reply')).call('pane.send', { pane: 'p_a', text })
  if (isAllowed) await sent
  else await expect(sent).rejects.toThrow('The role "reply" may send only plain text')
  expect(reached).toHaveLength(Number(isAllowed))
})

test.each([
  ['task.start', { cwd: '/app', branch: 'b', paneId: 'p_b', agent: 'claude' }, { approve: 'make' }],
  ['pane.prompt', { pane: 'p_a', promptId: 'q_a', text: 'go' }, { isReply: true }],
])('an agent gives %s only the params of its tool', async (method, params, extra) => {
  const { connect, reached } = await withPane()
  const client = await connect('agent')
  await expect(client.call(method, { ...params, ...extra })).rejects.toMatchObject({
    code: 'forbidden',
    message: expect.stringContaining(Object.keys(extra)[0]),
  })
  expect(reached).toEqual([])
})

test.each([
  ['agent', 'reply'],
  ['reply', 'agent'],
])('the role %s cannot become %s', async (role, other) => {
  const client = await testServer().connect(role)
  await expect(client.call('connection.lowerRole', { role: other })).rejects.toMatchObject({
    code: 'forbidden',
  })
})
