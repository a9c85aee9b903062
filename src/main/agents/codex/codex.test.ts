import { spawn } from 'node:child_process'
import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import type { ProcessInfo } from '../../platform/processes'
import type { AttachRequest } from '../descriptor'
import {
  DAMAGE,
  fixture,
  invocation,
  processInfo,
  put,
  resumeRequest,
  scratchFolder,
  words,
} from '../test-support'
import { codex } from './descriptor'
import { probeHookHashes } from './hook-probe'

const ID = '01a2abc0-4eea-7133-bf8f-b47e49cd6642'
const SIDE_ID = '01a2abc0-5af6-74b2-b02e-7e60fdbf1494'
const SESSION = { id: ID, store: '/home/user/.codex' }
const HOOKS = JSON.parse(fixture('codex', 'hooks.json'))

function transcriptIn(store: string, id: string): string {
  return join(store, 'sessions', '2026', '12', '25', `rollout-2026-12-25T05-50-36-${id}.jsonl`)
}

function storeWithSideChat(): string {
  const store = scratchFolder()
  put(transcriptIn(store, ID), fixture('codex', 'transcript.jsonl'))
  put(transcriptIn(store, SIDE_ID), fixture('codex', 'side-chat.jsonl'))
  put(join(store, 'session_index.jsonl'), fixture('codex', 'session_index.jsonl'))
  return store
}

describe('arguments', () => {
  test.each([
    ['hello', 'conversation'],
    ['-m exec resume --last', 'conversation'],
    ['fork', 'conversation'],
    ['-c a=1 exec resume --last', 'other'],
    ['login', 'other'],
    ['resume --help', 'other'],
    ['--remote unix://', 'other'],
  ])('"%s" is %s', (line, kind) => {
    expect(codex.classify(words(line))).toBe(kind)
  })

  test.each([
    ['-m fast resume --last -c a=1 hello', '-C /home/user/project -m fast -c a=1'],
    ['-i a.png b.png --search', '-C /home/user/project --search'],
    ['-C sub hello', '-C sub'],
    ['-C sub --worktree', '-C /home/user/project'],
  ])('"%s" resumes with "%s"', (line, kept) => {
    const args = ['resume', ID, ...words(kept)]
    expect(codex.resume(resumeRequest(line, SESSION))).toEqual({ args, env: {} })
  })

  test('a withdrawn bypass is overridden, because Codex would bring it back', () => {
    const { args } = codex.resume(resumeRequest('--yolo -C .', SESSION, { keepBypass: false }))
    expect(args).toEqual(words(`resume ${ID} -C . -a on-request -s read-only`))
  })

  test('a custom store is named', () => {
    const { env } = codex.resume(resumeRequest('', { id: ID, store: '/srv/work' }))
    expect(env).toEqual({ CODEX_HOME: '/srv/work' })
  })
})

describe('hooks', () => {
  test('a session in a worktree of its own moves the folder', () => {
    expect(codex.readEvent(HOOKS['SessionStart.startup'])).toEqual({
      session: { id: '01a2abca-0188-7081-a3ee-fa6a2b8534ad', store: '/home/user/.codex' },
      claim: 'startup',
      cwd: '/home/user/.codex/worktrees/0b7e/project',
      bypassesPermissions: true,
    })
    expect(codex.readEvent(HOOKS['SessionStart.resume'])).not.toHaveProperty('cwd')
  })

  test('side chats, subagents, unsaved threads and unsafe ids say nothing', () => {
    const store = storeWithSideChat()
    const promptIn = (id: string): object => ({
      ...HOOKS.UserPromptSubmit,
      session_id: id,
      transcript_path: transcriptIn(store, id),
    })
    expect(codex.readEvent(promptIn(ID))).toMatchObject({ claim: 'prompt', session: { store } })
    expect([ID, SIDE_ID].map((id) => codex.isAside(promptIn(id)))).toEqual([false, true])
    expect(codex.readEvent({ ...promptIn(ID), agent_id: SIDE_ID })).toBeNull()
    expect(codex.readEvent({ ...promptIn(ID), transcript_path: null })).toBeNull()
    expect(codex.readEvent(promptIn('--last'))).toBeNull()
  })

  test.each([
    [0, null, 'quit'],
    [130, 'other', 'quit'],
    [130, null, 'died'],
    [143, 'other', 'died'],
  ])('status %s with reason %s: it %s', (status, endReason, verdict) => {
    expect(codex.judgeExit({ status, endReason })).toBe(verdict)
  })

  test('what silences them is named', () => {
    const env = { CODEX_HOME: scratchFolder() }
    const config = join(env.CODEX_HOME, 'config.toml')
    put(config, '[features]\nmemories = true\n\n[other]\nhooks = false\n')
    expect(codex.hooksSilenced(invocation('-c model=x', env))).toBeNull()
    expect(codex.hooksSilenced(invocation('--disable hooks', env))).toContain('--disable hooks')
    put(config, '[features]\r\nmemories = true\r\nhooks = false\r\n')
    expect(codex.hooksSilenced(invocation('', env))).toContain('features enable hooks')
  })

  test.each([
    ['features.hooks = false', true],
    ['features = { hooks = false }', true],
    [Buffer.from('\uFEFF[features]\r\n"hooks" = false', 'utf16le'), true],
    ['notes = """\n[features]\nhooks = false\n"""', false],
    ['[features', false],
  ])('config.toml is read as TOML: case %#', (config, isOff) => {
    const env = { CODEX_HOME: scratchFolder() }
    put(join(env.CODEX_HOME, 'config.toml'), config)
    expect(codex.hooksSilenced(invocation('', env)) !== null).toBe(isOff)
  })

  test('-c values are read as TOML, or else as plain text', () => {
    for (const value of ['features.hooks=false', 'features={hooks=false}', 'hooks.state={}'])
      expect(codex.hooksSilenced(invocation(`-c ${value}`))).toContain('--config')
    for (const value of ['never', '"never"', " 'never' "])
      expect(codex.bypassFlag(['-c', `approval_policy=${value}`])).toContain('approval_policy')
    expect(codex.bypassFlag(['-c', 'approval_policy=on-request'])).toBeNull()
  })
})

describe('hook trust', () => {
  const hooks = [
    { key: 'ours', currentHash: 'sha256:1', source: 'sessionFlags' },
    { key: 'theirs', currentHash: 'sha256:2', source: 'user' },
  ]
  const ANSWER = `echo '${JSON.stringify({ id: 2, result: { data: [{ hooks }] } })}'; cat >/dev/null`

  function requestWith(script: string, cwd = scratchFolder()): AttachRequest {
    const program = [put(join(cwd, 'codex'), `#!/bin/sh\necho >>probes\n${script}\n`, 0o755)]
    const env = { PATH: '/usr/bin:/bin' }
    return { program, args: [], cwd, env, folder: join(cwd, 'hooks'), forwardCommand: 'forward' }
  }

  test('launches share one probe until the program changes', async () => {
    const request = requestWith(ANSWER)
    const probes = (): number => readFileSync(join(request.cwd, 'probes'), 'utf8').length
    const [first] = await Promise.all([1, 2, 3].map(() => codex.attach(request)))
    expect(first?.args).toContain('hooks.state={"ours"={trusted_hash="sha256:1"}}')
    expect(probes()).toBe(1)
    await codex.attach(requestWith(`${ANSWER} # updated`, request.cwd))
    expect(probes()).toBe(2)
  })

  test('--no-daemon is never given twice', async () => {
    const { args } = await codex.attach({ ...requestWith(ANSWER), args: ['--no-daemon'] })
    expect(args).not.toContain('--no-daemon')
  })

  test('a probe that fails or hangs says so', async () => {
    const failing = requestWith('echo no such command >&2; exit 2')
    await expect(codex.attach(failing)).rejects.toThrow('ended with status 2. no such command')
    await expect(probeHookHashes(requestWith('sleep 60'), 200)).rejects.toThrow('did not answer')
  })
})

describe('store', () => {
  test.each(Object.entries(DAMAGE))('finds a transcript with %s', async (_name, damage) => {
    const store = storeWithSideChat()
    put(transcriptIn(store, ID), damage(fixture('codex', 'transcript.jsonl')))
    const session = { id: ID, store }
    expect(await codex.findSession(session, {})).toEqual({
      kind: 'found',
      session,
      title: 'remember one',
    })
  })

  test('an empty transcript is missing; one that cannot be read is not', async () => {
    const store = scratchFolder()
    put(transcriptIn(store, ID), '')
    expect((await codex.findSession({ id: ID, store }, {})).kind).toBe('missing')
    mkdirSync(transcriptIn(store, SIDE_ID))
    expect((await codex.findSession({ id: SIDE_ID, store }, {})).kind).toBe('unreadable')
  })
})

describe('locks', () => {
  function holding(store: string, ids: string[]): ProcessInfo {
    const files = ids.map((id) => put(join(store, 'thread-writer-locks', `${id}.lock`), ''))
    const descriptors = files.map((file) => openSync(file, 'r'))
    const child = spawn('sleep', ['60'], { stdio: ['ignore', 'ignore', 'ignore', ...descriptors] })
    descriptors.forEach(closeSync)
    onTestFinished(() => void child.kill())
    return processInfo(child.pid ?? 0, '/usr/bin/codex')
  }

  test('the title picks a lock, but never that of a side chat or a nested run', async () => {
    const store = storeWithSideChat()
    const [newId, nestedId] = [ID.replace('4eea', '6000'), ID.replace('4eea', '7000')]
    const processes = [holding(store, [ID, SIDE_ID, newId]), holding(store, [nestedId])]
    const observe = (id: string): unknown =>
      codex.observeSession?.({ processes, terminalTitle: `${id.slice(0, 29)}...`, env: {} })
    expect(await observe(ID)).toEqual({ id: ID, store })
    expect(await observe(newId)).toEqual({ id: newId, store })
    expect(await observe(SIDE_ID)).toBeNull()
    expect(await observe(nestedId)).toBeNull()
  })

  test('a lock file that nobody has open holds nothing', async () => {
    const store = scratchFolder()
    const holder = holding(store, [ID])
    put(join(store, 'thread-writer-locks', `${SIDE_ID}.lock`), '')
    expect(await codex.findHolders({ id: ID, store }, {}, [holder])).toEqual([holder.pid])
    expect(await codex.findHolders({ id: SIDE_ID, store }, {}, [holder])).toEqual([])
  })
})
