// What a host lists in its handshake, besides a capability for each agent (see agents.ts).

/** What a host may need of a remote, each worded to follow "is too old to". */
const REMOTE_FEATURES = {
  'agents.custom.v1': 'take custom agents',
  'git.v1': 'work with Git',
  'review.v1': 'review and finish tasks',
  'checkpoints.v1': 'keep checkpoints',
  'moves.v1': 'send, take or keep conversations of other hosts',
  'turns.v1': 'keep a ledger of turns',
  'queue.v1': 'queue prompts',
  'answers.v1': "answer an agent's question",
  'keys.v1': 'hold keys for a sleeping agent',
  'tokens.v1': 'count tokens',
  'history.read.v1': 'read sessions',
  'history.search.v1': 'search sessions',
  'history.resume.v1': 'resume sessions',
  'history.rename.v1': 'rename sessions',
  'history.pin.v1': 'pin sessions',
  'history.delete.v1': 'delete sessions',
  'history.ask.v1': 'ask sessions',
  'history.adopt.v1': 'adopt sessions',
  'ports.v1': "list a pane's ports",
  'layouts.v1': "open a repository's layout",
  'web.v1': 'serve browsers',
  'selftest.v1': 'run a selftest',
}

export type Capability = keyof typeof REMOTE_FEATURES

export const REMOTE_CAPABILITIES = Object.keys(REMOTE_FEATURES) as Capability[]

/** The host takes `connection.ownView`, and honours `focus: false`. */
export const VIEWS_CAPABILITY = 'views.v1'

/** What a host offers its own windows and commands. A remote that lacks these is no worse off. */
export const CLIENT_CAPABILITIES: string[] = [VIEWS_CAPABILITY, 'roles.v1']

/** Why `host` cannot be asked for something that needs the capability; null when it can. */
export function lacksCapability(host: string, listed: string[], needed: Capability): string | null {
  if (listed.includes(needed)) return null
  return `Reprise on ${host} is too old to ${REMOTE_FEATURES[needed]}. Update that host.`
}
