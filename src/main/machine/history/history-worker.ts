import { lowerThreadPriority } from '../../platform/priority'
import { serveJobs, tellHost } from '../agent-stores/helpers/serve-jobs'
import { indexJobs } from './index/index-jobs'
import { Visits } from './index/visits'

lowerThreadPriority()
serveJobs(indexJobs(new Visits((place) => tellHost({ kind: 'visiting', place }))))
