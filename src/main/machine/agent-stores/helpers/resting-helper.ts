// One helper process that runs any number of jobs at once, and is there only while it has work.
import { HelperProcess, type HelperProgram, REST_MS } from './helper-process'
import type { JobTable, ParamsOf, ResultOf } from './messages'

/** For jobs that keep to time limits of their own. `HelperPool` is for those that can hang. */
export class RestingHelper<Jobs extends JobTable<Jobs>> {
  private helper: HelperProcess<Jobs> | null = null
  private restTimer?: NodeJS.Timeout

  constructor(
    private readonly program: HelperProgram,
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
      clearTimeout(this.restTimer)
      this.restTimer = setTimeout(() => this.helper?.isBusy || this.end(), this.restMs).unref()
    }
  }

  /** Jobs that are under way fail. */
  end(): void {
    this.helper?.kill()
  }
}
