// What a power trial has seen so far. The file is rewritten as it goes, for a run that is stopped.
import { loadavg } from 'node:os'
import { writeFile } from '../files'
import type { Verdict } from './oracle'
import type { Moment } from './schedule'

type Counts = Record<string, number>

const add = (counts: Counts, name: string): void => {
  counts[name] = (counts[name] ?? 0) + 1
}

/** Over the last minute. */
export const currentLoad = (): number => Number(loadavg()[0].toFixed(1))

export class Tally {
  cuts = 0
  readonly faults: string[] = []
  /** Summed over restores: turns that had to come back, and did. */
  turnsProven = 0
  private readonly cutsByMoment: Counts = {}
  private readonly restoresByAgent: Record<string, Counts> = {}
  /** Every answered turn that did not come back, also those too young to be a fault. */
  private readonly lostTurns: { agent: string; ageMs: number; wasTold: boolean; load: number }[] =
    []
  private highestLoad = 0
  private readonly startedAt = Date.now()

  constructor(
    private readonly file: string,
    private readonly seed: number,
  ) {}

  cut(moment: Moment): void {
    this.cuts++
    add(this.cutsByMoment, moment)
    this.highestLoad = Math.max(this.highestLoad, currentLoad())
    this.save()
  }

  /** @param load at the cut */
  restored(agent: string, { outcome, lost, proven }: Verdict, load: number): void {
    this.restoresByAgent[agent] ??= {}
    add(this.restoresByAgent[agent], outcome)
    this.turnsProven += proven
    this.lostTurns.push(...lost.map((turn) => ({ agent, ...turn, load })))
    this.save()
  }

  fault(description: string): void {
    this.faults.push(description)
    this.save()
  }

  summary(): object {
    const { seed, cuts, cutsByMoment, restoresByAgent, turnsProven, highestLoad, faults } = this
    const ofLost = (turns: { ageMs: number }[]): object => ({
      count: turns.length,
      oldestMs: Math.max(0, ...turns.map(({ ageMs }) => ageMs)),
    })
    return {
      seed,
      seconds: Math.round((Date.now() - this.startedAt) / 1000),
      highestLoad,
      cuts,
      cutsByMoment,
      restoresByAgent,
      turnsProven,
      lostAndTold: ofLost(this.lostTurns.filter(({ wasTold }) => wasTold)),
      lostAndNotTold: ofLost(this.lostTurns.filter(({ wasTold }) => !wasTold)),
      faults,
    }
  }

  private save(): void {
    writeFile(this.file, JSON.stringify({ ...this.summary(), lostTurns: this.lostTurns }, null, 2))
  }
}
