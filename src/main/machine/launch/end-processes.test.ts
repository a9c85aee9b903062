import { expect, onTestFinished, test, vi } from 'vitest'
import { ProcessLookError } from '../../platform/contract/processes'
import { Workbench } from '../../platform/contract/workbench'
import { processControl, processTable } from '../../platform/processes'
import { system } from '../../platform/this-system'
import { endProcesses, requireExit } from './end-processes'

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

async function endingOfOne() {
  const bench = new Workbench(system)
  onTestFinished(() => {
    vi.restoreAllMocks()
    return bench.dispose()
  })
  const [running] = await bench.start()
  return { bench, running, ending: { roots: [running], terminal: null, agent: null } }
}

const refuse = () => Promise.reject(new ProcessLookError('ps did not answer.'))
const failLooks = () =>
  vi.spyOn(processTable, 'snapshot').mockReturnValue({ list: refuse, get: refuse })

test('when the processes cannot be read, nothing is ended and the stop says why', async () => {
  const { bench, running, ending } = await endingOfOne()
  failLooks()
  await expect(endProcesses(null, ending)).rejects.toThrow('could not be read: ps did not answer')
  expect(await bench.look(running.pid)).not.toBeNull()
})

test('a look that fails during the wait does not count as the exit', async () => {
  const { ending } = await endingOfOne()
  vi.spyOn(processControl, 'hangUp').mockImplementation(async () => void failLooks())
  const kill = vi.spyOn(processControl, 'kill').mockImplementation(async (processes) => {
    processTable.snapshot.mockRestore()
    kill.mockRestore()
    await processControl.kill(processes)
  })
  expect(await endProcesses(null, ending)).toEqual([])
  expect(await processTable.get(ending.roots[0].pid)).toBeNull()
})
