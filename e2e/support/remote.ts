// Fixtures for tests that have a remote machine as well as a local one. In a `@privileged` test the
// remote has a user, a hostname and mounts of its own. In any other test it is this user with a
// scratch home.
import { isPrivileged } from './privileges'

import { test as base, expect } from './reprise'
import { createRemoteMachine, type RemoteMachine, type RemoteOptions } from './ssh/remote-machine'

interface RemoteFixtures {
  remote: RemoteMachine
  makeRemote(options?: RemoteOptions): Promise<RemoteMachine>
}

/** Endings for the title of a test that runs against both kinds of remote. */
export const BOTH_REMOTES = ['', ', as another user on another machine @privileged']

export const test = base.extend<RemoteFixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  makeRemote: async ({}, use, testInfo) => {
    const made: RemoteMachine[] = []
    await use(async (options = {}) => {
      const remote = await createRemoteMachine(options, isPrivileged(testInfo))
      made.push(remote)
      return remote
    })
    // A machine that borrows a home goes before the one that owns it.
    for (const remote of made.reverse()) await remote.dispose()
  },
  remote: async ({ makeRemote }, use) => use(await makeRemote()),
})

export { expect }
