// A repository's branches, and the base that each is measured against.
import { commitOf, type Git } from './git'

const [LOCAL, REMOTE] = ['refs/heads/', 'refs/remotes/']
const USUAL_MAIN_BRANCHES = ['main', 'master']

/** What a task's branch remembers in the repository's config. `merged` is its head, the commit that took it in, and that commit's branch. */
type TaskSetting = 'base' | 'merged'

export function settingOf(branch: string, setting: TaskSetting): string {
  return `branch.${branch}.reprise-${setting}`
}

interface Ref {
  commit: string
  /** Full names. Empty where there is none. */
  upstream: string
  pointsAt: string
}

export interface Base {
  name: string
  commit: string
  /** The local branch that a merge goes into. */
  target: string | null
  /** Set when the base is a remote's branch. */
  isRemote: boolean
  /** Where the work may have been merged: the base, the target, and the branch that the target tracks. */
  tips: string[]
}

/** One look at the branches, the latest first. */
export class Branches {
  private constructor(
    private readonly git: Git,
    private readonly refs: Map<string, Ref>,
    private readonly settings: Map<string, string>,
  ) {}

  static async of(git: Git): Promise<Branches> {
    const format = '--format=%(refname) %(objectname) %(upstream) %(symref)'
    const [refs, settings] = await Promise.all([
      git.lines('for-each-ref', format, '--sort=-committerdate', LOCAL, REMOTE),
      git.answer('config', '--get-regexp', '^branch\\..*\\.reprise-'),
    ])
    const ref = (line: string): [string, Ref] => {
      const [name = '', commit = '', upstream = '', pointsAt = ''] = line.split(' ')
      return [name, { commit, upstream, pointsAt }]
    }
    const setting = (line: string): [string, string] => {
      const [name = '', ...words] = line.split(' ')
      return [name, words.join(' ')]
    }
    return new Branches(git, new Map(refs.map(ref)), new Map(settings?.split('\n').map(setting)))
  }

  get local(): string[] {
    return this.namesUnder(LOCAL)
  }

  get remote(): string[] {
    return this.namesUnder(REMOTE)
  }

  tipOf(localBranch: string): string | undefined {
    return this.refs.get(LOCAL + localBranch)?.commit
  }

  setting(branch: string, setting: TaskSetting): string | undefined {
    return this.settings.get(settingOf(branch, setting))
  }

  /** A branch comes before a tag of the same name. Null if the name leads nowhere. */
  async resolve(name: string): Promise<Base | null> {
    const [local, remote] = [this.refs.get(LOCAL + name), this.refs.get(REMOTE + name)]
    const commit = (local ?? remote)?.commit ?? (await commitOf(this.git, `${name}^{commit}`))
    if (!commit) return null
    const namesake = name.slice(name.indexOf('/') + 1)
    const target = local ? name : remote && this.tipOf(namesake) ? namesake : null
    const targetRef = target === null ? undefined : this.refs.get(LOCAL + target)
    const tips = [commit, targetRef?.commit, this.refs.get(targetRef?.upstream ?? '')?.commit]
    return {
      ...{ name, commit, target, isRemote: !local && remote !== undefined },
      tips: [...new Set(tips.filter((tip) => tip !== undefined))],
    }
  }

  /** A task's own base, or the main branch if it has none or that has gone. Null for the main branch itself. */
  async baseOf(branch: string | null): Promise<Base | null> {
    const chosen = branch && this.setting(branch, 'base')
    const own = chosen ? await this.resolve(chosen) : null
    if (own) return own
    if (branch && this.isMain(branch)) return null
    const main = this.mainOfOrigin || USUAL_MAIN_BRANCHES.find((name) => this.tipOf(name))
    return main ? this.resolve(main) : null
  }

  isMain(branch: string): boolean {
    return this.mainOfOrigin === `origin/${branch}` || USUAL_MAIN_BRANCHES.includes(branch)
  }

  private get mainOfOrigin(): string | undefined {
    return this.refs.get(`${REMOTE}origin/HEAD`)?.pointsAt.slice(REMOTE.length)
  }

  private namesUnder(prefix: string): string[] {
    return [...this.refs].flatMap(([name, { pointsAt }]) =>
      name.startsWith(prefix) && !pointsAt ? name.slice(prefix.length) : [],
    )
  }
}
