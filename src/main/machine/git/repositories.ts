// The way to this machine's repositories, and to what Reprise keeps about them.
import { SerialQueue } from '../../base/async'
import { requireFolder } from '../../platform/folders'
import type { StatePaths } from '../../platform/paths'
import type { LoginEnvironment } from '../environment/login-environment'
import { type Checkout, checkoutOf, Git, requireCheckout } from './git'
import { ReviewNotes } from './review-notes'
import { SetUpCommands } from './set-up'

export class Repositories {
  readonly setUps: SetUpCommands
  readonly notes: ReviewNotes
  /** By the folder that a repository's worktrees share. */
  private readonly changes = new Map<string, SerialQueue>()

  constructor(
    paths: Pick<StatePaths, 'approvals' | 'reviews'>,
    private readonly login: Pick<LoginEnvironment, 'base'>,
  ) {
    this.setUps = new SetUpCommands(paths.approvals)
    this.notes = new ReviewNotes(paths.reviews)
  }

  /** Null outside a repository. */
  async find(cwd: string): Promise<Checkout | null> {
    return checkoutOf(await this.gitIn(cwd))
  }

  async require(cwd: string): Promise<Checkout> {
    return requireCheckout(await this.gitIn(cwd))
  }

  /** One change to a repository at a time: undoing a failed merge must not undo another's. */
  async change<T>(cwd: string, work: (checkout: Checkout) => Promise<T>): Promise<T> {
    const { commonDir } = await this.require(cwd)
    const queue = this.changes.get(commonDir) ?? new SerialQueue()
    this.changes.set(commonDir, queue)
    return queue.run(async () => work(await this.require(cwd)))
  }

  async gitIn(cwd: string): Promise<Git> {
    return new Git(await requireFolder(cwd), await this.login.base())
  }
}
