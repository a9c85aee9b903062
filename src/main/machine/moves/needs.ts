import type { Log } from '../../base/log'
import type { StatePaths } from '../../platform/paths'
import type { Repositories } from '../git/repositories'
import type { History } from '../history/history'
import type { LivePane } from '../pane/live-pane'
import type { PaneSet } from '../pane/pane-set'
import type { FactSources } from '../plan/sources'
import type { Berths } from './berths'
import type { ParcelFiles } from './parcel-files'

/** What the parts that send and take parcels share. */
export interface MoveNeeds {
  paths: Pick<StatePaths, 'kept' | 'standby'>
  sources: FactSources
  panes: PaneSet
  repositories: Repositories
  history: Pick<History, 'inTurn' | 'note'>
  berths: Berths
  parcels: ParcelFiles
  /** Settles once the turns that have ended have their marks. */
  settleTurns(pane: LivePane): Promise<void>
  log: Log
}
