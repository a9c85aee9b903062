// This machine's steps in moves, standby copies and handovers.
import { join } from 'node:path'
import type { Handlers } from '../../../shared/protocol/methods'
import type { PARCEL_METHODS } from '../../../shared/protocol/parcel-methods'
import type { StatePaths } from '../../platform/paths'
import { planArrival } from '../moves/arrival-plan'
import { Arrivals } from '../moves/arrivals'
import { Berths } from '../moves/berths'
import { Departures } from '../moves/departures'
import { receiveConversation, startHandover } from '../moves/handover'
import type { MoveNeeds } from '../moves/needs'
import { describePane, packPane } from '../moves/packing'
import { ParcelFiles } from '../moves/parcel-files'
import { Shelf } from '../moves/shelf'
import type { PaneCreator } from '../pane/create-pane'

type MoveMethod = keyof typeof PARCEL_METHODS | 'standby.list' | 'standby.resume'

interface Needs extends Omit<MoveNeeds, 'berths' | 'parcels' | 'paths'> {
  paths: StatePaths
  creator: PaneCreator
  uploads: string
}

export function moveParts(given: Needs): {
  methods: Handlers<MoveMethod>
  departures: Departures
  berths: Berths
} {
  const { paths, creator, uploads } = given
  const berths = new Berths(join(paths.moves, 'berths'))
  const parcels = new ParcelFiles(join(paths.moves, 'parcels'))
  const needs = { ...given, berths, parcels }
  const departures = new Departures(needs)
  const arrivals = new Arrivals(needs)
  const shelf = new Shelf(needs, arrivals)
  const methods: Handlers<MoveMethod> = {
    'parcel.describe': (request) => describePane(needs, request),
    'parcel.plan': (request) => planArrival(needs, request),
    'parcel.pack': (request) => packPane(needs, request, join(paths.moves, 'inventories')),
    'parcel.read': (request) => parcels.read(request),
    'parcel.write': (request) => parcels.write(request),
    'parcel.discard': ({ parcel }) => parcels.discard(parcel),

    'move.hold': (request) => departures.hold(request),
    'move.release': (request) => departures.release(request),
    'move.withdraw': (request) => departures.withdraw(request),
    'move.end': (request) => departures.end(request),
    'move.land': (request) => arrivals.land(request),
    'move.accept': (request) => arrivals.accept(request),
    'move.drop': (request) => arrivals.drop(request),

    'shelf.list': ({ machine }) => shelf.listOf(machine),
    'shelf.haves': ({ machine }) => shelf.haves(machine),
    'shelf.put': (request) => shelf.put(request),
    'shelf.remove': (request) => shelf.remove(request),
    'standby.list': () => shelf.list(),
    'standby.resume': (request) => shelf.resume(request),

    'handover.unpack': (request) => arrivals.unpackFiles(request),
    'handover.upload': (piece) => receiveConversation(uploads, piece),
    'handover.start': async (request) => (await startHandover(creator, uploads, request)).view,
  }
  return { methods, departures, berths }
}
