import fc from 'fast-check'
import { expect, test } from 'vitest'
import { HostError } from '../../../shared/protocol/messages'
import { destinationArgs, parseDestination } from './destination'

const argsOf = (text: string) => destinationArgs(parseDestination(text))

test.each([
  ['box', '-- box'],
  [' me@build.example.com:2222\n', '-l me -p 2222 -- build.example.com'],
  ['ssh://me@box:22/', '-l me -p 22 -- box'],
  ['me@corp.example@box', '-l me@corp.example -- box'],
  ['CORP\\me@box', '-l CORP\\me -- box'],
  ['::1', '-- ::1'],
  ['me@[fe80::1%eth0]:22', '-l me -p 22 -- fe80::1%eth0'],
])('%j is a destination', (text, args) => {
  expect(argsOf(text)).toEqual(args.split(' '))
})

test.each([
  ['-oProxyCommand=true', 'read as an option'],
  ['ssh://-V', 'read as an option'],
  ['me@-V', 'give an alias'],
  ['[-V]', 'give an alias'],
  ['box -v', 'give an alias'],
  ['$(id)', 'give an alias'],
  ['', 'give an alias'],
  ['@box', 'not a user name'],
  ['me:secret@box', 'not a user name'],
  ['box:0', 'the port must'],
  ['box:65536', 'the port must'],
  ['box:-1', 'the port must'],
  ['x'.repeat(513), 'too long'],
])('%j is refused', (text, reason) => {
  expect(() => parseDestination(text)).toThrow(reason)
})

test('nothing that is accepted can be read as an option, or by a shell', () => {
  const piece = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom('me', 'box', '@', '-', '-o', ':22', '::1', 'ssh://') },
    fc.constantFrom(...' \n\t\0[]\\%=;|&$`\'"(){}<>*?!#~'),
    fc.string({ unit: 'binary', maxLength: 2 }),
  )
  let accepted = 0
  const property = fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
    let args: string[]
    try {
      args = argsOf(pieces.join(''))
    } catch (error) {
      return void expect(error).toBeInstanceOf(HostError)
    }
    accepted++
    expect(args.join(' ')).toMatch(/^(-l [^-\s]\S* )?(-p \d+ )?-- [^-\s]\S*$/)
    expect(args.join('')).not.toMatch(/[\s\p{Cc};|&$`'"(){}<>*?!#~[\]]/u)
  })
  fc.assert(property, { seed: 1, numRuns: 10_000 })
  expect(accepted).toBeGreaterThan(300)
})
