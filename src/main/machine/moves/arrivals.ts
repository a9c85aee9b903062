// The target's part in a move. A landed pane is hidden and takes no prompt until it is accepted.
import { join } from 'node:path'
import { BoundedMap } from '../../../shared/bounded-map'
import { HostError } from '../../../shared/protocol/messages'
import type { Params, Result } from '../../../shared/protocol/methods'
import { SerialQueue } from '../../base/async'
import { readBundle, refOfParcel } from '../git/carry'
import type { LivePane } from '../pane/live-pane'
import { missingOf } from '../pane/state/ledger'
import { nameTurns } from '../plan/turn-facts'
import { belongingsSchema } from './manifest'
import type { MoveNeeds } from './needs'
import { sessionKeyOf } from './packing'
import { type Arrival, bundleIn, openParcel, unpackFiles, unpackPane } from './unpacking'

type OfMove = Params<'move.drop'>

const START_LIMIT_MS = 120_000
/** An agent that is up, and has not named its session after this long, may be waiting for the user. */
const CONFIRM_LIMIT_MS = 3000
const LOOK_EVERY_MS = 250
const LAST_LINES = 6

/** @returns what the user should know, if the agent is up and has not confirmed its session */
export async function untilResumed(
  pane: LivePane,
  isCalledOff: () => boolean = () => false,
): Promise<string[]> {
  const isDecided = (): boolean => pane.state.outcome.state !== 'launched' || !pane.agent
  const isUp = (): boolean =>
    isDecided() || pane.agent?.status !== 'starting' || typeof pane.agent.entry === 'object'
  const deadline = performance.now() + START_LIMIT_MS
  // An agent that falls quiet while it loads passes for one that asks, until it draws again.
  do {
    if (await pane.until(isUp, LOOK_EVERY_MS))
      await pane.until(() => isDecided() || isCalledOff(), CONFIRM_LIMIT_MS)
  } while (!isUp() && !isCalledOff() && performance.now() < deadline)
  const { agent, view } = pane
  const { state, message } = view.restore
  if (!agent || state === 'mismatch' || state === 'blocked' || !isUp()) {
    const screen = (await pane.terminal.read(LAST_LINES)).trim()
    const words = state === 'blocked' && view.restore.reason !== 'exited' ? '' : `\n${screen}`
    throw new HostError(
      'failed',
      `The agent did not resume there. ${isUp() ? (message ?? '') : 'It did not start in time.'}${words}`,
    )
  }
  if (state !== 'launched') return []
  const { name, confirmsBy } = agent.descriptor
  return confirmsBy === 'prompt' && !agent.isOnlyQuiet && typeof agent.entry !== 'object'
    ? [`${name} has every turn in its store, and confirms the conversation on your next message.`]
    : [
        `${name} has every turn in its store, and has not confirmed the conversation yet. It may be asking something, so look at its pane.`,
      ]
}

export class Arrivals {
  /** One step at a time for each pane, so that a drop which overtakes its landing still undoes it. */
  private readonly steps = new BoundedMap<string, SerialQueue>(1000)
  private readonly dropped = new BoundedMap<string, true>(1000)

  constructor(private readonly needs: MoveNeeds) {}

  land(request: Params<'move.land'>): Promise<Result<'move.land'>> {
    const { paneId, move, from, args, parcel } = request
    const isCalledOff = (): boolean => this.dropped.has(move)
    return this.inTurn(paneId, async () => {
      try {
        const earlier = this.needs.panes.get(paneId)
        if (earlier?.record.transit) await this.needs.panes.erase(earlier)
        const arrival = await this.open(request)
        if (isCalledOff()) throw new HostError('failed', 'The move was called off.')
        const { pane, warnings } = await unpackPane(this.needs, arrival, {
          args,
          transit: { move, side: 'arriving', peer: from },
        })
        const lacked = missingOf(pane.state).map(({ number }) => number)
        await pane.run({ kind: 'retry' })
        const unconfirmed = await untilResumed(pane, isCalledOff)
        const lost = missingOf(pane.state).filter(
          ({ number, wasCutOff }) => !wasCutOff && !lacked.includes(number),
        )
        if (lost.length > 0)
          throw new HostError('failed', `The conversation would lack ${nameTurns(lost)} there.`)
        if (!pane.flush()) throw new HostError('failed', 'That machine cannot write to its disk.')
        return { warnings: [...warnings, ...unconfirmed] }
      } finally {
        await this.needs.parcels.discard(parcel)
      }
    })
  }

  accept({ paneId, move, belongings }: Params<'move.accept'>): Promise<boolean> {
    return this.inTurn(paneId, async () => {
      const { panes, berths } = this.needs
      const pane = panes.get(paneId)
      // It has been accepted before, and may have been closed or moved on since.
      if (pane?.record.transit?.move !== move)
        return (pane !== undefined && !pane.record.transit) || berths.of(paneId).accepted === move
      await this.takeOver(pane, belongingsSchema.parse(belongings))
      return true
    })
  }

  /** Makes a landed pane this machine's own. Its agent is started if a restart has come between. */
  async takeOver(
    pane: LivePane,
    belongings = { record: {}, queue: pane.state.queue, heldText: '' },
  ): Promise<void> {
    const { panes, berths, history } = this.needs
    const key = await sessionKeyOf(this.needs, pane)
    const { transit } = pane.record
    if (!transit) return
    berths.change(pane.id, { movedTo: null })
    if (!pane.dispatch({ kind: 'belongings-arrived', ...belongings }))
      throw new HostError('failed', 'That machine cannot write to its disk.')
    panes.followTransit(pane)
    berths.change(pane.id, { accepted: transit.move })
    if (key) await history.note(key, { movedTo: undefined })
    if (!pane.agent) await pane.run({ kind: 'retry' })
  }

  drop({ paneId, move }: OfMove): Promise<void> {
    this.dropped.set(move, true)
    return this.inTurn(paneId, async () => {
      const pane = this.needs.panes.get(paneId)
      if (pane?.record.transit?.move === move && pane.record.transit.side === 'arriving')
        await this.needs.panes.erase(pane)
    })
  }

  /** For a handover: the files alone. @returns the folder to work in */
  async unpackFiles(request: Params<'handover.unpack'>): Promise<string> {
    try {
      return (await unpackFiles(this.needs, await this.open(request), false)).cwd
    } finally {
      await this.needs.parcels.discard(request.parcel)
    }
  }

  private async open(request: Params<'handover.unpack'> & { paneId?: string }): Promise<Arrival> {
    const place = join(await this.needs.parcels.folderOf(request.parcel), 'place')
    const { manifest, files } = await openParcel(this.needs, request, place)
    const ref = refOfParcel(manifest.summary.paneId, 'arrived')
    return {
      ...request,
      manifest,
      files,
      takeCommits: (git, carried) => readBundle(git, bundleIn(files), ref, carried),
    }
  }

  private inTurn<T>(paneId: string, step: () => Promise<T>): Promise<T> {
    const queue = this.steps.get(paneId) ?? new SerialQueue()
    this.steps.set(paneId, queue)
    return queue.run(step)
  }
}
