import { expect, test } from 'vitest'
import { describePtyFailure } from './pty-failure'

test.each([
  ['forkpty(3) failed.', 'out of PTYs'],
  ['posix_openpt failed: Device not configured', 'out of PTYs'],
  ['open slave pty failed: Too many open files', 'out of PTYs'],
  ['posix_spawn failed: Resource temporarily unavailable', 'out of PTYs'],
  ['posix_spawn failed: No such file or directory', 'spawn-helper is missing'],
  ['posix_spawn failed: Permission denied', 'execute permission'],
  ['posix_spawn failed: Bad CPU type in executable', 'another processor'],
  ['posix_spawn failed: Argument list too long', 'longer than the system allows'],
  ['tcsetattr failed: Input/output error', 'tcsetattr failed: Input/output error'],
])('%s', (message, cause) => {
  expect(describePtyFailure(message)).toContain(cause)
})
