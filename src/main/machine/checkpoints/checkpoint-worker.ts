import { serveJobs } from '../agent-stores/helpers/serve-jobs'
import { checkpointJobs } from './checkpoint-jobs'

serveJobs(checkpointJobs)
