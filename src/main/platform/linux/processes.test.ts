import { readFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { linuxProcesses } from './processes'

vi.mock('node:fs', { spy: true })

test('a host that is out of descriptors does not take a process for gone', async () => {
  readFileSync.mockImplementationOnce(() => {
    throw Object.assign(new Error('EMFILE: too many open files'), { code: 'EMFILE' })
  })
  await expect(linuxProcesses.snapshot().get(process.pid)).rejects.toThrow(
    "The system's processes could not be read: EMFILE",
  )
})
