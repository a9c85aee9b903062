import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { expect, test } from 'vitest'
import { listenerArguments, parseListeners } from './lsof'

test("this system's lsof names the port that a process listens on", async () => {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const output = execFileSync('lsof', listenerArguments([process.pid]), { encoding: 'utf8' })
  expect(parseListeners(output).get(process.pid)).toContain(server.address().port)
  server.close()
})

test('each process gets its own ports, of either kind of address', () => {
  expect([
    ...parseListeners('p12\nf3\nn*:3000\nf4\nn[::1]:3001\np34\nf9\nn127.0.0.1:80\n'),
  ]).toEqual([
    [12, [3000, 3001]],
    [34, [80]],
  ])
})
