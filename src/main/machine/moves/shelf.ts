// The standby's part: the latest parcel of each pane of each machine, and taking one over.
// `MACHINE/panes/PANE` has a pane's files, and `MACHINE/repository.git` the commits of them all.
import { existsSync } from 'node:fs'
import { mkdir, readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { HostError } from '../../../shared/protocol/messages'
import type { Params, Result } from '../../../shared/protocol/methods'
import type { StandbyCopy } from '../../../shared/protocol/moves'
import { SerialQueue } from '../../base/async'
import { writePrivateFile } from '../../base/files'
import { filesIn } from '../agent-stores/parcels/unpack'
import { fetchCarried, readBundle, refOfParcel, refsBeside } from '../git/carry'
import { Git } from '../git/git'
import { syncNewObjects, syncRef } from '../git/object-sync'
import { deleteRefs } from '../git/snapshot'
import { folderOf, titleOf } from '../store/record-labels'
import { type Arrivals, untilResumed } from './arrivals'
import { type Manifest, readManifest } from './manifest'
import type { MoveNeeds } from './needs'
import { bundleIn, openParcel, unpackPane } from './unpacking'

interface Shelved {
  machine: string
  place: string
  digest: string
  manifest: Manifest
  isTakenOver: boolean
}

const TAKEN_OVER = 'taken-over'

const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => [])

export class Shelf {
  /** A takeover must not read files that a parcel is changing. */
  private readonly work = new SerialQueue()

  constructor(
    private readonly needs: MoveNeeds,
    private readonly arrivals: Arrivals,
  ) {}

  listOf(machine: string): Promise<Result<'shelf.list'>> {
    return this.work.run(async () =>
      (await this.shelved([machine])).map(
        ({ digest, isTakenOver, manifest: { summary, stamp, at, turns } }) => ({
          ...{ paneId: summary.paneId, digest, stamp, at, turns, isTakenOver },
        }),
      ),
    )
  }

  /** Only the tips. The sender made each of them, and so has what is below. */
  async haves(machine: string): Promise<string[]> {
    if (!existsSync(this.repositoryOf(machine))) return []
    const git = await this.gitOf(machine)
    const tips = await git.lines('for-each-ref', '--format=%(objectname) %(parent)')
    return [...new Set(tips.flatMap((line) => line.split(' ').slice(0, 2).filter(Boolean)))].slice(
      0,
      10_000,
    )
  }

  put(request: Params<'shelf.put'>): Promise<void> {
    const { machine, paneId, parcel } = request
    const place = this.placeOf(machine, paneId)
    return this.work
      .run(async () => {
        if (existsSync(join(place, TAKEN_OVER)))
          throw new HostError('failed', 'That pane has been taken over there.')
        const { manifest } = await openParcel(this.needs, request, place)
        await this.takeCommits({ machine, place, manifest })
      })
      .finally(() => this.needs.parcels.discard(parcel))
  }

  remove({ machine, paneId }: Params<'shelf.remove'>): Promise<void> {
    return this.work.run(async () => {
      const gone = paneId ? this.placeOf(machine, paneId) : join(this.needs.paths.standby, machine)
      await rm(gone, { recursive: true, force: true })
      if (!paneId || !existsSync(this.repositoryOf(machine))) return
      const ref = refOfParcel(paneId, 'arrived')
      await deleteRefs({ git: await this.gitOf(machine) }, Object.values(refsBeside(ref)))
    })
  }

  /** Also the panes whose move here was cut short, which serve as well if their machine is lost. */
  list(): Promise<StandbyCopy[]> {
    return this.work.run(async () => {
      const copies = (await this.shelved()).filter(({ isTakenOver }) => !isTakenOver)
      const landed = this.needs.panes
        .all()
        .flatMap(({ id, record, state, openedAt }): StandbyCopy[] => {
          const { transit, launch } = record
          if (transit?.side !== 'arriving' || !launch) return []
          const facts = {
            title: titleOf(record),
            cwd: folderOf(record),
            turns: state.turns.at(-1)?.number ?? 0,
          }
          return [
            {
              id,
              agent: launch.agent,
              at: openedAt,
              machine: transit.peer,
              args: launch.argv.slice(1),
              ...facts,
            },
          ]
        })
      const shelved = copies.map(({ manifest: { summary, at, machine, turns } }): StandbyCopy => {
        const { paneId: id, agent, title, cwd, args } = summary
        return { id, agent, title, at, machine, cwd, turns, args }
      })
      return [...landed, ...shelved.filter(({ id }) => !this.needs.panes.get(id))].sort(
        (a, b) => b.at - a.at,
      )
    })
  }

  async resume({ paneId, cwd }: Params<'standby.resume'>): Promise<Result<'standby.resume'>> {
    const { pane, warnings } = await this.work.run(async () => {
      const present = this.needs.panes.get(paneId)
      if (present && !present.record.transit) return { pane: present, warnings: [] }
      const all = (await this.shelved()).filter(
        ({ manifest, isTakenOver }) => manifest.summary.paneId === paneId && !isTakenOver,
      )
      const [copy] = all.sort((a, b) => b.manifest.at - a.manifest.at)
      if (present?.record.transit?.side === 'arriving') {
        if (copy) writePrivateFile(join(copy.place, TAKEN_OVER), '')
        await this.arrivals.takeOver(present)
        return { pane: present, warnings: [] }
      }
      if (!copy)
        throw new HostError(
          'not-found',
          `No copy of a pane "${paneId}" is kept here. "reprise standby list" shows them.`,
        )
      const { manifest, place, machine } = copy
      await this.takeCommits(copy)
      const ref = refOfParcel(paneId, 'arrived')
      const takeCommits: Parameters<typeof unpackPane>[1]['takeCommits'] = (git, carried) =>
        fetchCarried(git, this.repositoryOf(machine), ref, carried)
      const arrival = { manifest, files: filesIn(place), cwd, folders: [], takeCommits }
      const opened = await unpackPane(this.needs, arrival, { args: manifest.summary.args })
      // Before any turn is taken here, so that the other machine is sure to hear of it.
      writePrivateFile(join(place, TAKEN_OVER), '')
      this.needs.berths.change(paneId, { movedTo: null })
      if (!manifest.carried)
        opened.warnings.push(
          `Only the conversation was kept, and no file of ${manifest.summary.cwd}.`,
        )
      return opened
    })
    await pane.run({ kind: 'retry' })
    // A pane that does not resume says why itself, and can be retried.
    const unconfirmed = await untilResumed(pane).catch(() => [])
    return { ...pane.view, warnings: [...warnings, ...unconfirmed] }
  }

  private placeOf(machine: string, paneId: string): string {
    return join(this.needs.paths.standby, machine, 'panes', paneId)
  }

  private repositoryOf(machine: string): string {
    return join(this.needs.paths.standby, machine, 'repository.git')
  }

  /** Named outright, or git might refuse a bare repository, or take one above it. */
  private async gitOf(machine: string): Promise<Git> {
    const folder = this.repositoryOf(machine)
    return new Git(folder, { ...(await this.needs.sources.login.base()), GIT_DIR: folder })
  }

  /** Repeats harmlessly, as after a crash that came between a parcel's files and its commits. */
  private async takeCommits({
    machine,
    place,
    manifest,
  }: Pick<Shelved, 'machine' | 'place' | 'manifest'>): Promise<void> {
    const { carried, summary } = manifest
    if (!carried) return
    const commonDir = this.repositoryOf(machine)
    const isNew = !existsSync(join(commonDir, 'HEAD'))
    await mkdir(commonDir, { recursive: true, mode: 0o700 })
    const git = await this.gitOf(machine)
    if (isNew) await git.output(['init', '--quiet', '--bare'])
    const ref = refOfParcel(summary.paneId, 'arrived')
    await readBundle(git, bundleIn(filesIn(place)), ref, carried)
    await Promise.all([
      syncNewObjects({ commonDir }),
      ...[...Object.values(refsBeside(ref)), 'HEAD', 'config', 'objects/pack'].map((path) =>
        syncRef({ commonDir }, path),
      ),
    ])
    // Each parcel leaves a small pack.
    void git.run(['gc', '--auto', '--quiet']).catch(() => {})
  }

  private async shelved(machines?: string[]): Promise<Shelved[]> {
    const { standby } = this.needs.paths
    const found: Shelved[] = []
    for (const machine of machines ?? (await namesIn(standby))) {
      for (const paneId of await namesIn(join(standby, machine, 'panes'))) {
        const place = this.placeOf(machine, paneId)
        try {
          const label = await this.needs.sources.stores.parcels.labelOf(place)
          const isTakenOver = existsSync(join(place, TAKEN_OVER))
          if (label)
            found.push({
              machine,
              place,
              isTakenOver,
              digest: label.digest,
              manifest: readManifest(label.manifest),
            })
        } catch (error) {
          this.needs.log(`The standby copy in ${place} cannot be used: ${error}`)
        }
      }
    }
    return found
  }
}
