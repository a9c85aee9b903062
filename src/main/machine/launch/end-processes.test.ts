import { expect, onTestFinished, test, vi } from 'vitest'
import { processTable } from '../../platform/processes'
import { requireExit } from './end-processes'

const PID = 2 ** 30

test('a process that no signal ends does not hold up a stop for ever', async () => {
  const lookUp = vi.spyOn(processTable, 'get').mockResolvedValue({ pid: PID })
  onTestFinished(() => lookUp.mockRestore())
  await expect(requireExit(PID, new Promise(() => {}))).rejects.toThrow('could not be ended')
})

test('a process that has gone is not called stuck because its mirror is late', async () => {
  const { promise: exited, resolve } = Promise.withResolvers()
  const lookUp = vi.spyOn(processTable, 'get').mockImplementation(async () => {
    setImmediate(resolve)
    return null
  })
  onTestFinished(() => lookUp.mockRestore())
  await expect(requireExit(PID, exited)).resolves.toBeUndefined()
  expect(lookUp).toHaveBeenCalledWith(PID)
})
