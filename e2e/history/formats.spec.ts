// Transcripts in other forms than the usual one: compressed, older, damaged, or not known at all.
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { filesHolding, writeFile } from '../support/files'
import { haveSession, transcriptOf } from '../support/past-sessions'
import { runProgram } from '../support/reprise'
import { expect, test } from '../support/window'

const ID = '00000000-0000-4000-8000-000000000007'

const lines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join('')

test('rollouts that Codex has compressed are searched, resumed, deleted and brought back @long', async ({
  machine,
  reprise,
}) => {
  test.slow()
  const other = await haveSession(machine, 'codex', 'remember badger')
  await reprise.start()
  const pane = await reprise.open(['codex'])
  const id = await reprise.remember(pane, 'aardvark')
  await reprise.powerOff()

  // With this feature, Codex compresses the rollouts that are a week old when it starts.
  const rollouts = [id, other].map((one) => transcriptOf(machine.home, one))
  const longAgo = new Date(Date.now() - 30 * 24 * 60 * 60 * 1000)
  for (const file of rollouts) utimesSync(file, longAgo, longAgo)
  const untilCompressed = `until [ ! -e "$1" ] && [ ! -e "$2" ]; do sleep 0.1; done |
    codex --enable local_thread_store_compression app-server`
  await runProgram(['sh', '-c', untilCompressed, 'sh', ...rollouts], machine)
  const bytes = rollouts.map((file) => readFileSync(`${file}.zst`))

  const found = await reprise.cli('sessions', 'search', 'aardvark', '--json')
  expect(JSON.parse(found.stdout)).toMatchObject([{ id, onlyKept: false }])
  expect(found.stderr).not.toMatch(/damaged|cannot be read/)
  expect((await reprise.cli('sessions', 'export', other)).stdout).toContain('noted badger')
  expect(await reprise.cli('check')).toMatchObject({ status: 0 })
  await reprise.start()
  expect((await reprise.untilRestore(pane, 'confirmed')).restore.warnings).toEqual([])
  expect(await reprise.recall(pane)).toMatch(/remember aardvark.*noted aardvark/s)
  await expect.poll(() => filesHolding(reprise.paths.kept, 'recalled turn1x')).not.toEqual([])

  await reprise.json('sessions', 'pin', other)
  expect(filesHolding(reprise.paths.kept, 'noted badger')).not.toEqual([])
  await reprise.json('sessions', 'delete', other)
  expect(existsSync(`${rollouts[1]}.zst`)).toBe(false)
  await reprise.json('sessions', 'undelete', other)
  expect(readFileSync(`${rollouts[1]}.zst`)).toEqual(bytes[1])
  await reprise.json('ask', '--resume', other, 'recall all')
  expect(machine.model.conversationFor('recall all')).toContain('remember badger')
})

/** A Zstandard frame of one uncompressed block. Unless that is marked as the last, the frame is cut. */
function packed(content: Buffer, isWhole: boolean): Buffer {
  const block = Buffer.alloc(3)
  block.writeUIntLE(content.length * 8 + Number(isWhole), 0, 3)
  const cutBlock = Buffer.from(isWhole ? '' : '5100007b22', 'hex')
  return Buffer.concat([Buffer.from('28b52ffd0058', 'hex'), block, content, cutBlock])
}

test('a second file of a rollout is never deleted, and a resume warns of a cut one @long', async ({
  machine,
  reprise,
}) => {
  test.slow()
  const id = await haveSession(machine, 'codex', 'remember badger')
  const plain = transcriptOf(machine.home, id)
  const [second, content] = [`${plain}.zst`, readFileSync(plain)]
  writeFileSync(second, packed(content, true))
  const refused = await reprise.cli('sessions', 'delete', id)
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining(second) })
  expect([readFileSync(plain), readFileSync(second)]).toEqual([content, packed(content, true)])

  writeFileSync(second, packed(content, false))
  rmSync(plain)
  await reprise.json('sessions', 'delete', id)
  expect((await reprise.cli('sessions', 'show', id)).stderr).toContain(`${id} is in the trash`)
  await reprise.json('sessions', 'undelete', id)
  expect(readFileSync(second)).toEqual(packed(content, false))
  expect((await reprise.cli('sessions', 'pin', id)).stderr).toContain(`${id} is cut short`)

  await reprise.start()
  const pane = await reprise.json('sessions', 'resume', id)
  const { restore } = await reprise.untilRestore(pane.id, 'confirmed')
  expect(restore.warnings).toContainEqual(expect.stringContaining(`${second} is cut short`))
  expect(await reprise.recall(pane.id)).toContain('remember badger')
})

test("a chat that an older Gemini CLI filed under its folder's hash is resumed @long", async ({
  machine,
  reprise,
}) => {
  const projectHash = createHash('sha256').update(machine.project).digest('hex')
  const timestamp = new Date().toISOString()
  const messages = [
    { id: '1', timestamp, type: 'user', content: 'remember okapi' },
    { id: '2', timestamp, type: 'gemini', content: 'noted okapi' },
  ]
  const chat = {
    sessionId: ID,
    projectHash,
    startTime: timestamp,
    lastUpdated: timestamp,
    messages,
  }
  const name = `session-2025-10-01T08-00-${ID.slice(0, 8)}.json`
  writeFile(
    join(machine.home, '.gemini/tmp', projectHash, 'chats', name),
    JSON.stringify(chat, null, 2),
  )
  await reprise.start()
  await reprise.call('hooks.install', { agent: 'gemini' })
  expect(await reprise.json('sessions', 'search', 'okapi')).toMatchObject([{ id: ID }])
  const { id: pane } = await reprise.json('sessions', 'resume', ID, '--cwd', machine.project)
  await reprise.untilRestore(pane, 'confirmed')
  expect(await reprise.recall(pane)).toMatch(/remember okapi.*noted okapi/s)
  expect(await reprise.json('sessions', 'list')).toMatchObject([{ id: ID, cwd: machine.project }])
})

test('what cannot be read or resumed is said, in the terminal and in the window @long', async ({
  desktop,
  machine,
  reprise,
}, testInfo) => {
  const put = (path: string, content: string): string => {
    writeFile(join(machine.home, path), content)
    return join(machine.home, path)
  }
  const early = { type: 'message', role: 'user', content: [{ text: 'Count the orders' }] }
  put(
    `.codex/sessions/2025/07/01/rollout-2025-07-01T08-00-00-${ID}.jsonl`,
    lines({ id: ID, timestamp: '2025-07-01T08:00:00.000Z' }, early),
  )
  const prompt = lines({
    type: 'user',
    timestamp: '2025-08-01T08:00:00.000Z',
    message: { content: 'Tidy the shop' },
  })
  put(`.claude/projects/-shop/${ID.replace(/7$/, '8')}.jsonl`, `${prompt}{"type":"as\n${prompt}`)
  const stranger = put(
    `.claude/projects/-shop/${ID.replace(/7$/, '9')}.jsonl`,
    lines({ said: 'hi' }),
  )

  const listed = await reprise.cli('sessions', 'list', '--json')
  expect(JSON.parse(listed.stdout)).toMatchObject([
    { title: 'Count the orders', refusals: { resume: expect.stringContaining('early Codex') } },
    { title: 'Tidy the shop', damagedLines: 1, stale: false },
  ])
  expect(listed.stderr).toContain(
    `1 file is damaged or in an unknown format, and left out:\\n  ${stranger}`,
  )
  expect(listed.stderr).toContain('000000000008: 1 line')
  expect(await reprise.json('sessions', 'list', '--unknown')).toEqual([
    { agent: 'claude', host: 'local', path: stranger },
  ])

  const window = await desktop.launch(machine.project)
  const { page } = window
  await window.focusedPane()
  await window.shortcut('history.search')
  const rows = page.locator('.session-row')
  await expect(rows).toHaveText([/Count the orders.*not resumable/, /1 damaged line/])
  await page.getByText('1 file is not understood').click()
  await expect(page.getByText(stranger)).toBeVisible()
  await rows.first().click()
  await expect(page.locator('.banner').filter({ hasText: 'early Codex' })).toBeVisible()
  await page.screenshot({ path: testInfo.outputPath('gaps.png') })
})
