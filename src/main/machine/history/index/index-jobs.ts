// What the host can ask of the index. These calls block, so they run in a helper process.
import type {
  SessionKey,
  SessionList,
  SessionSummary,
  TranscriptPage,
} from '../../../../shared/protocol/history'
import type { Params } from '../../../../shared/protocol/methods'
import { Library, type LibrarySetup } from './library'
import type { PageRequest } from './pages'
import { surveyStores } from './survey'
import type { Visits } from './visits'

export interface IndexSetup extends LibrarySetup {
  indexFile: string
  keptFolder: string
  /** Places that have hung, as `Visits` named them. */
  skipped: string[]
}

export interface IndexJobs {
  /** Comes before the four requests below, and again whenever the set-up changes. */
  configure(setup: IndexSetup): void
  list(request: Params<'history.list'>): SessionList
  find(key: SessionKey): SessionSummary | null
  isInStore(key: SessionKey): boolean
  read(request: { key: SessionKey; page: PageRequest }): TranscriptPage
  isWorking(none: object): boolean
  close(none: object): void
  /** Lists the stores without opening the index, to learn whether a place answers again. */
  trySurvey(setup: IndexSetup): void
}

export function indexJobs(visits: Visits): IndexJobs {
  let configured: Library | undefined
  const library = (): Library => {
    if (!configured) throw new Error('The index has not been configured.')
    return configured
  }
  return {
    configure(setup) {
      visits.skipped = setup.skipped
      configured ??= new Library(setup.indexFile, setup.keptFolder, visits)
      configured.configure(setup)
    },
    list: (request) => library().list(request),
    find: (key) => library().find(key),
    isInStore: (key) => library().isInStore(key),
    read: ({ key, page }) => library().read(key, page),
    isWorking: () => library().isWorking,
    close: () => library().close(),
    trySurvey({ places, keptFolder, skipped }) {
      visits.skipped = skipped
      surveyStores(places, keptFolder, visits)
    },
  }
}
