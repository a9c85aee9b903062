// What passes between the host and a helper process. Everything travels as JSON.
import type { ErrorCode } from '../../../../shared/protocol/messages'

/** Jobs by name. Each takes one object. */
export type JobTable<Jobs> = { [Name in keyof Jobs]: (params: never) => unknown }
export type ParamsOf<Job> = Job extends (params: infer Params) => unknown ? Params : never
export type ResultOf<Job> = Job extends (params: never) => infer Result ? Awaited<Result> : never

export interface JobRequest {
  id: number
  job: string
  params: unknown
}

export type HelperMessage =
  | { kind: 'ready' }
  | { kind: 'result'; id: number; value: unknown }
  | { kind: 'failure'; id: number; code: ErrorCode; message: string }
  /** The place that the helper is about to read, or null once it reads none. */
  | { kind: 'visiting'; place: string | null }
  | { kind: 'crashed'; cause: string }
