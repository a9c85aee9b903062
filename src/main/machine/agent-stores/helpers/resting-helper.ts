// One helper process that runs any number of jobs at once, and is there only while it has work.
import { HelperProcess, type HelperProgram, REST_MS } from './helper-process'
import type { JobTable, ParamsOf, ResultOf } from './messages'

/** For jobs that keep to time limits of their own. `HelperPool` is for those that can hang. */
export class RestingHelper<Jobs extends JobTable<Jobs>> {
  private helper: HelperProcess<Jobs> | null = null
  private restTimer?: NodeJS.Timeout

  /** @param isJobDue whether a job is to come that cannot wait for a helper to start */
  constructor(
    private readonly program: HelperProgram,
    private readonly isJobDue: () => boolean,
    private readonly restMs: number = REST_MS,
  ) {}

  async run<Name extends keyof Jobs & string>(
    job: Name,
    params: ParamsOf<Jobs[Name]>,
  ): Promise<ResultOf<Jobs[Name]>> {
    if (!this.helper || this.helper.hasEnded) this.helper = new HelperProcess(this.program)
    try {
      return await this.helper.call(job, params)
    } finally {
      this.endAfterRest()
    }
  }

  /** Jobs that are under way fail. */
  end(): void {
    this.helper?.kill()
  }

  private endAfterRest(): void {
    clearTimeout(this.restTimer)
    this.restTimer = setTimeout(() => {
      if (!this.helper || this.helper.hasEnded) return
      if (this.helper.isBusy || this.isJobDue()) this.endAfterRest()
      else this.end()
    }, this.restMs).unref()
  }
}
