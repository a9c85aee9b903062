import fc from 'fast-check'
import { expect, test } from 'vitest'
import { transportFor } from '../transports'
import { execArgs, parseWslDestination } from './destination'
import { decodeWslText, explainExit } from './failures'
import { wslTransport } from './transport'

test('a destination names the distribution, and perhaps a user', () => {
  expect(execArgs(parseWslDestination(' wsl://dev@Ubuntu-24.04/'), ['id']).join(' ')).toBe(
    '--distribution Ubuntu-24.04 --user dev --cd ~ --exec id',
  )
})

test.each(['wsl', 'wsl:22', 'me@wsl', 'ssh://wsl'])('%s is still an ssh destination', (text) => {
  expect(transportFor(text)).not.toBe(wslTransport)
})

test('no destination gives wsl.exe an option, or a word that needs quotes', () => {
  const unit = fc.constantFrom('a', 'Z', '.', '-', '--', '@', ' ', '"', '\\', '/', '\n', 'é', '~')
  const check = (text) => {
    let parsed: ReturnType<typeof parseWslDestination>
    try {
      parsed = parseWslDestination(`wsl://${text}`)
    } catch (error) {
      return expect(error.message).toContain('is not a WSL destination')
    }
    for (const word of [parsed.distribution, parsed.user ?? 'none'])
      expect(word).toMatch(/^[aZ.n][aZ.one-]*$/)
  }
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 5 }), (text) => void check(text)),
    { seed: 1, numRuns: 1000 },
  )
})

test.each(['utf8', 'utf16le'])("wsl.exe's words are read in %s, in any language", (encoding) => {
  for (const words of ['Ubuntu', 'Ungültig', '不存在具有所提供名称的分发。'])
    expect(decodeWslText(Buffer.from(`${words}\r\n`, encoding))).toBe(words)
})

test.each([
  [0xffff_ffff, 'Fehlercode: Wsl/Service/WSL_E_DISTRO_NOT_FOUND', '', 'lasting'],
  [0xffff_ffff, 'Error code: Wsl/Service/CreateInstance/HCS_E_CONNECTION_TIMEOUT', '', 'passing'],
  [1, '', 'The Windows Subsystem for Linux is not installed.', 'lasting'],
  [1, '', '', 'passing'],
  [null, '', '', 'passing'],
])('status %s after %j and %j is %s', (status, printed, stderr, kind) => {
  const beforeShell = Buffer.from(printed, 'utf16le')
  const error = explainExit({ status, stderr, beforeShell }, false)
  expect(error.kind).toBe(kind)
  expect(error.message).toContain(printed || stderr || 'shut down')
})
