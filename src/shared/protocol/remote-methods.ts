// The methods about remotes themselves, and their links.
import * as z from 'zod'
import { hostName, noParams, nothing, timeoutSeconds, word } from './fields'
import { stopResultSchema } from './host-schemas'
import type { MethodRows } from './method-row'
import { portForwardSchema, sshCandidateSchema } from './remote-schemas'

const ofRemote = z.object({ host: hostName })
const ofPort = ofRemote.extend({ port: z.int().min(1).max(65_535) })

export const REMOTE_METHODS = {
  'remote.candidates': {
    about: "Lists the machines that the user's ssh config names.",
    on: 'host',
    role: 'everything',
    params: noParams,
    result: z.array(sshCandidateSchema),
  },
  'remote.distributions': {
    about: 'Lists the WSL distributions on this machine, and starts none.',
    on: 'host',
    role: 'everything',
    params: noParams,
    result: z.array(z.string()),
  },
  'remote.add': {
    about: 'Stores a remote and starts connecting; `state.remotes` shows how that goes.',
    on: 'host',
    role: 'everything',
    params: z.object({
      name: z.string().regex(/^\w[\w.@-]{0,63}$/, 'must be 1 to 64 letters, digits or "_.@-"'),
      /** An alias, `host`, `user@host` or `user@host:port`; or `wsl://` and a distribution. */
      destination: word.min(1).max(300),
      sshArgs: z.array(word).max(100).optional(),
    }),
    result: nothing,
  },
  'remote.remove': {
    about: 'Forgets a remote and its workspaces here. Its agents keep running there.',
    on: 'host',
    role: 'everything',
    params: ofRemote,
    result: nothing,
  },
  'remote.reconnect': {
    about: 'Drops the link, if any, and probes afresh at once.',
    on: 'host',
    role: 'everything',
    params: ofRemote,
    result: nothing,
  },
  'remote.disconnect': {
    about: 'Drops the link until `remote.reconnect`; with `stop`, after a planned stop there.',
    on: 'host',
    role: 'everything',
    params: ofRemote.extend({ stop: z.boolean().optional(), timeoutSeconds }),
    result: stopResultSchema,
  },
  'remote.update': {
    about: 'Makes a planned stop there, starts this build, and answers once it is connected.',
    on: 'host',
    role: 'everything',
    params: ofRemote.extend({ timeoutSeconds }),
    result: nothing,
  },
  'remote.wake': {
    about: 'Tests every link now, since this machine has woken or its network has changed.',
    on: 'host',
    role: 'everything',
    params: noParams,
    result: nothing,
  },
  'remote.answer': {
    about: 'Answers a question from ssh; a `confirm` takes `yes`. Null cancels, and stops retries.',
    on: 'host',
    role: 'everything',
    params: z.object({ promptId: z.string(), answer: z.string().max(4096).nullable() }),
    result: nothing,
  },
  'remote.forward': {
    about: "Makes one of a remote's ports reachable on this machine.",
    on: 'host',
    role: 'everything',
    params: ofPort,
    result: portForwardSchema,
  },
  'remote.unforward': {
    about: 'Stops forwarding a port.',
    on: 'host',
    role: 'everything',
    params: ofPort,
    result: nothing,
  },
} satisfies MethodRows
