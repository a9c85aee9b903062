// One run of the power trial: several machines at once, since most of a round is waiting.
import { join } from 'node:path'
import { messageOf } from '../../../src/shared/protocol/messages'
import type { Round } from './schedule'
import { type MachineNeeds, TrialMachine } from './trial-machine'

/** After this many, the run ends early. */
const MOST_FAULTS = 30

export interface PowerTrial extends MachineNeeds {
  /** From `schedule`. The disks share these out. */
  episodes: Round[][]
  disks: number
  /** Gets a folder for each machine that had a fault. */
  evidence: string
}

/** @returns the faults of the first restore that has any */
async function playOn(machine: TrialMachine, next: () => Round[] | undefined): Promise<string[]> {
  for (;;) {
    const faults = await machine.restore()
    const [first, ...later] = (faults.length === 0 && next()) || []
    if (!first) return faults
    await machine.cutWhileInUse(first)
    for (const round of later) await machine.cutWhileRestoring(round)
  }
}

/** What it finds is in the tally. A machine that has had a fault is replaced by a new one. */
export async function runPowerTrial(trial: PowerTrial): Promise<void> {
  const { tally, evidence } = trial
  const left = [...trial.episodes]
  const useDisk = async (): Promise<void> => {
    while (left.length > 0 && tally.faults.length < MOST_FAULTS) {
      const machine = await TrialMachine.create(trial)
      try {
        const faults = await playOn(machine, () => left.shift()).catch((error: unknown) => [
          `stuck: ${messageOf(error)}; ${machine.describeCuts()}`,
        ])
        const folder = join(evidence, `fault-${tally.faults.length + 1}`)
        for (const fault of faults) tally.fault(fault)
        if (faults.length > 0) await machine.saveEvidence(folder)
      } finally {
        await machine.dispose()
      }
    }
  }
  await Promise.all(Array.from({ length: trial.disks }, useDisk))
}
