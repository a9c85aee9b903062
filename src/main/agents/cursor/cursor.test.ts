// Nothing here is a recording: payloads and files are written from documentation and public reports.
import { createHash } from 'node:crypto'
import { existsSync, lstatSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import { expect, test } from 'vitest'
import { recogniseAgent } from '../command-line'
import { readText } from '../kit/files'
import { put, scratchFolder, words } from '../test-support'
import { addHooks, NEW_FILE, removeHooks } from './config-edit'
import { cursor } from './descriptor'

const ID = '1ca70f09-87eb-446a-9195-19fdc4b6aa53'
const hooks = cursor.managedHooks

function home() {
  const HOME = scratchFolder()
  mkdirSync(join(HOME, '.cursor'))
  const request = { env: { HOME }, stores: [], resources: '' }
  return { HOME, config: join(HOME, '.cursor', 'hooks.json'), request }
}

test('only a chat in cursor-agent is a conversation', () => {
  expect(recogniseAgent(['agent'], {})).toBeNull()
  for (const line of ['', 'ls', 'resume', 'fix it'])
    expect(cursor.classify(words(line))).toBe('conversation')
  for (const line of ['-p hello', 'login', 'create-chat', 'ls --help'])
    expect(cursor.classify(words(line))).toBe('other')
})

test('documented payloads', () => {
  const read = (name, more) =>
    cursor.readEvent({ hook_event_name: name, conversation_id: ID, ...more })
  expect(read('beforeSubmitPrompt', { prompt: 'hi' })).toMatchObject({
    claim: 'prompt',
    prompt: 'hi',
  })
  expect(read('stop', { workspace_roots: ['/home/user/project'] })).toEqual({
    session: { id: ID, store: null },
    status: 'idle',
  })
  const worktree = '/home/user/.cursor/worktrees/project/fix'
  expect(read('sessionStart', { workspace_roots: [worktree] }).cwd).toBe(worktree)
  expect(read('sessionStart', { is_background_agent: true })).toBeNull()
  expect(read('subagentStop')).toBeNull()
})

test('a documented chat is found only with a turn, and from its own folder', async () => {
  const [XDG_CONFIG_HOME, cwd] = [scratchFolder(), '/home/user/project']
  const chat = join(
    XDG_CONFIG_HOME,
    'cursor',
    'chats',
    createHash('md5').update(cwd).digest('hex'),
    ID,
  )
  const find = (from) => cursor.findSession({ id: ID, store: null }, { XDG_CONFIG_HOME }, from)
  expect((await find(cwd)).kind).toBe('missing')
  put(join(chat, 'store.db'), 'SQLite format 3')
  put(join(chat, 'meta.json'), JSON.stringify({ cwd, hasConversation: false }))
  expect((await find(cwd)).kind).toBe('missing')
  put(join(chat, 'meta.json'), JSON.stringify({ cwd, hasConversation: true, title: 'Kiwi' }))
  for (const from of [cwd, undefined]) expect((await find(from)).title).toBe('Kiwi')
  expect((await find('/elsewhere')).searched).toContain(`it belongs to ${cwd}`)
})

test.each([
  '{}',
  '{"version":1}',
  '{"version":1,"hooks":{"stop":[]}}',
  '{\n  "version": 1,\n  "hooks": {}\n}\n',
  '\uFEFF// mine\r\n{\r\n\t"version": 1,\r\n\t"hooks": { // all\r\n\t\t"stop": [ /* a, b */\r\n{"command": "say"},\r\n]}}',
])('%j gets the hooks once, and comes back byte for byte', (text) => {
  const { HOME, config, request } = home()
  symlinkSync(put(join(HOME, 'dotfiles.json'), text), config)
  expect(hooks.install(request)).toMatchObject([{ installed: true, problem: null }])
  const installed = readText(config)
  expect(parse(installed)).toMatchObject({ version: 1, hooks: { beforeSubmitPrompt: [{}] } })
  expect(addHooks(installed)).toBe(installed)
  expect(hooks.remove(request)).toMatchObject([{ installed: false, problem: null }])
  expect(readFileSync(config, 'utf8')).toBe(text)
  expect(lstatSync(config).isSymbolicLink()).toBe(true)
})

test('a file that Reprise made serves every store, and goes again', () => {
  const { config, request } = home()
  const results = hooks.install({ ...request, stores: ['/elsewhere'] })
  expect(results).toMatchObject([{ installed: true }, { store: '/elsewhere', installed: true }])
  expect(JSON.parse(readFileSync(config, 'utf8')).version).toBe(1)
  hooks.remove(request)
  expect(existsSync(config)).toBe(false)
})

test("the user's later edits survive removal", () => {
  const edited = JSON.parse(addHooks(NEW_FILE))
  edited.hooks.stop.unshift({ command: 'say' })
  expect(JSON.parse(removeHooks(JSON.stringify(edited, null, 2)))).toEqual({
    version: 1,
    hooks: { sessionStart: [], beforeSubmitPrompt: [], stop: [{ command: 'say' }] },
  })
})

test.each(['{"hooks": ', '[]', '{"version":2}', '{"hooks":[]}', '{"hooks":{"stop":{}}}'])(
  '%s is reported and left alone',
  (text) => {
    const { config, request } = home()
    put(config, text)
    expect(hooks.install(request)[0].problem).toContain(`${config} was left as it is`)
    expect(readFileSync(config, 'utf8')).toBe(text)
  },
)
