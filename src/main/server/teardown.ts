import type { Log } from '../base/log'

/** How to undo each step of a start. */
export class Teardown {
  private readonly steps: { what: string; undo: () => unknown }[] = []

  constructor(private readonly log: Log) {}

  /** @param what worded to follow "Could not" */
  add(what: string, undo: () => unknown): void {
    this.steps.push({ what, undo })
  }

  /** Undoes the steps one at a time, the latest first. A failure is logged, and the rest still run. */
  async run(): Promise<void> {
    for (const { what, undo } of this.steps.splice(0).reverse()) {
      try {
        await undo()
      } catch (error) {
        this.log(`Could not ${what}: ${error instanceof Error ? error.stack : error}`)
      }
    }
  }
}
