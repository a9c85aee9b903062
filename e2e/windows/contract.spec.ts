import { contractChecks } from '../../src/main/platform/contract/suite'
import { system } from '../../src/main/platform/this-system'
import { expect, test } from './support/reprise'
import { NODE } from './support/wine'

test('Windows keeps the platform contract', async ({ wine }) => {
  const program = wine.bundle('e2e/windows/support/inside/contract.ts')
  // The checks have the same names on every system.
  for (const [name] of contractChecks(system)) {
    await test.step(name, async () => {
      const outcome = await wine.run([NODE, program, name])
      expect.soft(outcome, name).toEqual({ status: 0, stdout: 'Passed.\n', stderr: '' })
    })
  }
})
