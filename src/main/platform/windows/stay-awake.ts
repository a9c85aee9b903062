import type { StayAwake } from '../contract/platform'
import { call } from './system-calls'

const ES_CONTINUOUS = 0x8000_0000
const ES_SYSTEM_REQUIRED = 0x1

/** The request is the calling thread's, and ends with it. */
export const stayAwake: StayAwake = (onFailure) => {
  if (!call('SetThreadExecutionState', ES_CONTINUOUS + ES_SYSTEM_REQUIRED))
    onFailure('Windows refused the request.')
  return () => void call('SetThreadExecutionState', ES_CONTINUOUS)
}
