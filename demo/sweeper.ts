// A process that clears the demo away when its input closes, which happens however the demo ends.
import { rmSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { powerOff, scratchAt } from './scratch'

// The folder comes on the input, so that no slip on a command line can name another.
const root = await text(process.stdin)
if (root) {
  await powerOff(scratchAt(root))
  rmSync(root, { recursive: true, force: true, maxRetries: 5 })
}
