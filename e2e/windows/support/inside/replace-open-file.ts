// Runs on Windows. Replaces a file, in both ways, while a reader has it open for a moment.
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { Worker } from 'node:worker_threads'
import { streamPrivateFile, writePrivateFile } from '../../../../src/main/base/files'

const file = resolve('held.txt')
/** Keeps the file open until just after its replacement has been drafted. */
const READER = `const fs = require('node:fs')
const descriptor = fs.openSync('held.txt', 'r')
require('node:worker_threads').parentPort.postMessage('open')
while (!fs.readdirSync('.').some((name) => name.endsWith('.part')));
setTimeout(() => fs.closeSync(descriptor), 200)`

async function main(): Promise<void> {
  writeFileSync(file, 'old')
  for (const write of [writePrivateFile, streamPrivateFile]) {
    await once(new Worker(READER, { eval: true }), 'message')
    await write(file, Buffer.from(write.name))
    console.log(readFileSync(file, 'utf8'))
  }
}

void main()
