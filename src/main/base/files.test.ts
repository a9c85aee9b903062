import { once } from 'node:events'
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { expect, onTestFinished, test } from 'vitest'
import { danglingLink, replaceFile, streamPrivateFile, writePrivateFile } from './files'

function existingFile() {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const file = join(folder, 'inner', 'file')
  writePrivateFile(file, 'old')
  return file
}

const stateOf = (file) => [readFileSync(file, 'utf8'), readdirSync(dirname(file))]
const modeOf = (path) => statSync(path).mode & 0o777

test('a private file and its new folder are owner-only, and equal content is not written again', () => {
  const file = existingFile()
  const { ino } = statSync(file)
  writePrivateFile(file, 'old')
  expect([modeOf(file), modeOf(dirname(file)), statSync(file).ino]).toEqual([0o600, 0o700, ino])
})

test('a write that fails midway leaves the old file and no draft', () => {
  const file = existingFile()
  const failing = (draft) => {
    writeFileSync(draft, 'ne')
    throw new Error('disk full')
  }
  expect(() => replaceFile(file, failing)).toThrow('disk full')
  expect(stateOf(file)).toEqual(['old', ['file']])
})

test('a stream replaces the file only once it has ended well', async () => {
  const file = existingFile()
  async function* parts(failure) {
    yield 'ne'
    if (failure) throw failure
    yield 'w'
  }
  await expect(streamPrivateFile(file, parts(new Error('cut off')))).rejects.toThrow('cut off')
  expect(stateOf(file)).toEqual(['old', ['file']])
  await streamPrivateFile(file, parts())
  expect([...stateOf(file), modeOf(file)]).toEqual(['new', ['file'], 0o600])
})

test('a folder that another process makes and removes is never taken for a dangling link', async () => {
  const folder = join(dirname(existingFile()), 'comes and goes')
  const maker = new Worker(
    `const { mkdirSync, rmdirSync } = require('node:fs')
     const { workerData: folder, parentPort } = require('node:worker_threads')
     parentPort.postMessage('begun')
     for (;;) { mkdirSync(folder); rmdirSync(folder) }`,
    { eval: true, workerData: folder },
  )
  await once(maker, 'message')
  try {
    const seen = new Set(Array.from({ length: 20_000 }, () => danglingLink(folder)))
    expect([...seen]).toEqual([null])
  } finally {
    await maker.terminate()
  }
})
