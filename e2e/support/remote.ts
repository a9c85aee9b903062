// Fixtures for tests that have a remote machine as well as a local one.

import { test as base, expect } from './reprise'
import { createRemoteMachine, type RemoteMachine, type RemoteOptions } from './ssh/remote-machine'

interface RemoteFixtures {
  remote: RemoteMachine
  makeRemote(options?: RemoteOptions): Promise<RemoteMachine>
}

export const test = base.extend<RemoteFixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  makeRemote: async ({}, use) => {
    const made: RemoteMachine[] = []
    await use(async (options) => {
      const remote = await createRemoteMachine(options)
      made.push(remote)
      return remote
    })
    // A machine that borrows a home goes before the one that owns it.
    for (const remote of made.reverse()) await remote.dispose()
  },
  remote: async ({ makeRemote }, use) => use(await makeRemote()),
})

export { expect }
