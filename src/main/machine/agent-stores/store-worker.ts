import { serveJobs } from './helpers/serve-jobs'
import { storeJobs } from './store-jobs'

serveJobs(storeJobs)
