import { request } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { startHookListener } from './listener'

test('a handler can tell when its sender has given up', async () => {
  const arrived = Promise.withResolvers()
  const route = () => (received) => new Promise(() => arrived.resolve(received))
  const listener = await startHookListener({ hook: route, launch: route }, () => {})
  onTestFinished(() => listener.close())
  const call = request(listener.url, {
    method: 'POST',
    headers: { authorization: 'Bearer t' },
    agent: false,
  })
  call.on('error', () => {}).end('{}')
  const { isWaiting } = await arrived.promise
  expect(isWaiting()).toBe(true)
  call.destroy()
  await expect.poll(isWaiting, { timeout: 30_000 }).toBe(false)
})
