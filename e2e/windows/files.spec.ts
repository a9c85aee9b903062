import { expect, test } from './support/reprise'
import { NODE } from './support/wine'

test('a file is replaced although a reader has it open for a moment', async ({ wine }) => {
  const program = wine.bundle('e2e/windows/support/inside/replace-open-file.ts')
  expect(await wine.run([NODE, program])).toEqual({
    status: 0,
    stdout: 'writePrivateFile\nstreamPrivateFile\n',
    stderr: '',
  })
})
