// A remote as clients see it. remote-schemas.ts describes each field.
import type * as z from 'zod'
import type * as schemas from './remote-schemas'

export type RemoteInfo = z.infer<typeof schemas.remoteInfoSchema>
export type LinkState = RemoteInfo['state']
export type Progress = NonNullable<RemoteInfo['progress']>
export type HostSetup = NonNullable<RemoteInfo['setup']>
export type PortForward = z.infer<typeof schemas.portForwardSchema>
export type SshPrompt = z.infer<typeof schemas.sshPromptSchema>
export type SshCandidate = z.infer<typeof schemas.sshCandidateSchema>

/** A destination that starts with this is a WSL distribution. No ssh destination can. */
export const WSL_SCHEME = 'wsl://'

/** Said beside `Progress.waiting`. Reprise cannot tell whether an approval is what holds ssh up. */
export const WAITING_HINT = 'ssh may be waiting for approval on a key, in an app or in a browser.'
