import { appendFileSync, existsSync, readFileSync, rmSync, utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { processTable } from '../../platform/processes'
import { recogniseAgent } from '../command-line'
import { AGENTS } from '../registry'
import { fixture, invocation, put, resumeRequest, scratchFolder } from '../test-support'

const { omp, pi } = AGENTS
const { history, keeping } = omp
const id = '01a2c2c0-7a5f-73b6-b0a1-d4a268315413'
const PI_ID = '01a2ac67-e111-73f4-ad54-5ccadb47f011'
const TRANSCRIPT = fixture('omp', 'session.jsonl')
const pathOf = (id: string) => `sessions/--work--/2026-12-29T17-02-03-871Z_${id}.jsonl`
const line = (value: object) => `${JSON.stringify(value)}\n`

function kept() {
  const [store, copy] = [scratchFolder(), scratchFolder()]
  const [session, file] = [{ id, store }, put(join(store, pathOf(id)), TRANSCRIPT)]
  const keep = () => keeping.advance(session, copy, 'quick')
  keep()
  return {
    store,
    copy,
    session,
    file,
    keep,
    compare: () => keeping.compare(session, copy, 'quick'),
  }
}

test('in a folder that they share, OMP and Pi each have only their own sessions', async () => {
  const { store, session } = kept()
  put(join(store, pathOf(PI_ID)), fixture('pi', 'session.jsonl'))
  const listed = (agent) => agent.history.scan(store).sessions.flatMap(({ ids }) => ids)
  expect([listed(omp), listed(pi)]).toEqual([[id], [PI_ID]])
  expect(await pi.findSession(session, {})).toMatchObject({ kind: 'missing' })
  expect(await omp.findSession({ id: PI_ID, store }, {})).toMatchObject({ kind: 'missing' })
})

test.each([
  ['@oh-my-pi', omp],
  ['@earendil-works', pi],
])('the pi-coding-agent of %s is told from the other', (scope, agent) => {
  const script = `/opt/node_modules/${scope}/pi-coding-agent/dist/cli.js`
  expect(recogniseAgent(['bun', script], {}).agent).toBe(agent)
})

test('a profile wins over PI_CODING_AGENT_DIR, and XDG_DATA_HOME counts once it has a folder for OMP', () => {
  const store = '/home/user/.omp/profiles/work/agent'
  expect(omp.storeOf(invocation('--profile work', { PI_CODING_AGENT_DIR: '/a' }))).toBe(store)
  expect(omp.resume(resumeRequest('', { id, store })).env).toEqual({ OMP_PROFILE: 'work' })
  const XDG_DATA_HOME = scratchFolder()
  expect(omp.storeOf(invocation('', { XDG_DATA_HOME }))).toBe('/home/user/.omp/agent')
  put(join(XDG_DATA_HOME, 'omp', 'a'), '')
  expect(omp.storeOf(invocation('', { XDG_DATA_HOME }))).toBe(join(XDG_DATA_HOME, 'omp'))
})

test("a session in another store is resumed from its file's folder", () => {
  const { session, file } = kept()
  expect(omp.resume(resumeRequest('launch --cwd api -r old --yolo', session))).toEqual({
    args: ['--yolo', `--resume=${id}`],
    env: { PI_CODING_AGENT_SESSION_DIR: dirname(file) },
  })
})

test('a list of trusted extensions is left as it is, and is named', async () => {
  const launch = invocation('--trusted-extension /a.js')
  expect(await omp.attach(launch)).toEqual({ args: [], env: {} })
  expect(omp.hooksSilenced(launch)).toContain('--trusted-extension')
})

test('pruning and a discarded answer are progress, unless something else has gone too', () => {
  const { file, compare } = kept()
  const pruned = TRANSCRIPT.replace('Wall time: 0.44 seconds', '[pruned]')
  const cut = pruned.replace(/.*\n$/, '')
  const discarded = line({
    type: 'branch_summary',
    id: 'a',
    details: { discardedEntryId: '5286d52a' },
  })
  const after = (text: string) => put(file, text) && compare()
  expect([pruned, cut + discarded, cut].map(after)).toEqual(['rewritten', 'rewritten', 'diverged'])
})

test('a new title changes the first line alone, and hides no loss', async () => {
  const { session, file, compare } = kept()
  await history.rename(session, 'Défenses', invocation(''))
  await expect(history.rename(session, 'é'.repeat(99), invocation(''))).rejects.toThrow('too long')
  expect(readFileSync(file).subarray(255)).toEqual(Buffer.from(TRANSCRIPT).subarray(255))
  expect(await omp.findSession(session, {})).toMatchObject({ title: 'Défenses' })
  expect(compare()).toBe('rewritten')
  put(file, readFileSync(file).subarray(0, -9))
  expect(compare()).toBe('behind')
})

test('images are kept, put back, and not deleted with the session', async () => {
  const { store, copy, session, file, keep, compare } = kept()
  const hash = 'a'.repeat(64)
  const blob = put(join(store, 'blobs', hash), 'image')
  const content = [{ type: 'image', data: `blob:sha256:${hash}` }]
  appendFileSync(file, line({ type: 'message', id: 'b', message: { role: 'user', content } }))
  keep()
  rmSync(blob)
  expect(compare()).toBe('behind')
  keeping.mend(session, copy)
  await history.remove(session, [id], invocation(''))
  expect([existsSync(file), readFileSync(blob, 'utf8')]).toEqual([false, 'image'])
})

test("a terminal's note counts only if this process can have written it", async () => {
  const { store, session, file } = kept()
  const note = put(join(store, 'terminal-sessions', 'pts-7'), `/work\n${file}\nfresh\n`)
  const openFiles = vi.spyOn(processTable, 'openFiles').mockResolvedValue(['/dev/pts/7'])
  onTestFinished(() => openFiles.mockRestore())
  const running = {
    ...invocation('', { PI_CODING_AGENT_DIR: store }),
    processes: [await processTable.get(process.pid)],
    terminal: { title: 'π ! Tusks' },
  }
  expect(await omp.inspect(running)).toEqual({ session, isIdle: false })
  openFiles.mockResolvedValueOnce(['/dev/pts/7', join(store, pathOf(PI_ID))])
  expect(await omp.inspect(running)).toHaveProperty('doubt')
  const beforeStart = Date.now() / 1000 - process.uptime() - 60
  utimesSync(note, beforeStart, beforeStart)
  expect(await omp.inspect(running)).toHaveProperty('doubt')
})
