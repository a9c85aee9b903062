import { expect, test } from 'vitest'
import { Teardown } from './teardown'

test('parts are undone in reverse, each after the last has ended, and past those that fail', async () => {
  const [done, logged] = [[], []]
  const teardown = new Teardown((line) => logged.push(line.split('\n')[0]))
  teardown.add('unlock', () => done.push('lock'))
  teardown.add('close the store', () => {
    throw new Error('disk gone')
  })
  teardown.add('stop the panes', () => Promise.reject(new Error('stuck')))
  teardown.add('end the links', () => new Promise(setImmediate).then(() => done.push('links')))
  await teardown.run()
  expect(done).toEqual(['links', 'lock'])
  expect(logged).toEqual([
    'Could not stop the panes: Error: stuck',
    'Could not close the store: Error: disk gone',
  ])
})
