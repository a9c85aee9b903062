import fc from 'fast-check'
import { build, buildBinary } from 'plist'
import { expect, test } from 'vitest'
import { OWN_PALETTES } from '../../../shared/terminal/schemes'
import { readScheme } from './scheme-files'

const read = (text) => readScheme('theme', Buffer.from(text))
const colour = fc.nat(0xffffff).map((number) => `#${number.toString(16).padStart(6, '0')}`)
const palette = fc.record(
  {
    foreground: colour,
    background: colour,
    cursor: colour,
    ansi: fc.array(colour, { minLength: 16, maxLength: 16 }),
  },
  { noNullPrototype: true },
)

const parts = (hex) =>
  Object.fromEntries(
    ['Blue', 'Green', 'Red'].map((name, at) => [
      `${name} Component`,
      Number.parseInt(hex.substr(5 - 2 * at, 2), 16) / 255,
    ]),
  )

test('any scheme reads back from each of its forms', () => {
  fc.assert(
    fc.property(palette, (given) => {
      const { foreground, background, cursor, ansi } = given
      const ghostty = [
        '# A theme',
        `background = ${background.slice(1)}`,
        `foreground="${foreground}" `,
        `cursor-color = ${cursor}`,
        'font-size = 12',
        ...ansi.map((one, at) => `palette = ${at}=${one}`),
      ]
      const iterm = {
        'Foreground Color': parts(foreground),
        'Background Color': parts(background),
        'Cursor Color': parts(cursor),
        ...Object.fromEntries(ansi.map((one, at) => [`Ansi ${at} Color`, parts(one)])),
      }
      for (const file of [
        ghostty.join('\n'),
        Buffer.from(`\ufeff${ghostty.join('\r\n')}`, 'utf16le'),
        build(iterm),
        buildBinary(iterm),
      ])
        expect(read(file)).toEqual(given)
    }),
    { seed: 1, numRuns: 20 },
  )
})

test("colours that are left out are Reprise's own, for that brightness", () => {
  expect(read('background = #fff\nforeground = #000\ncursor-color = cell-foreground')).toEqual({
    background: '#ffffff',
    foreground: '#000000',
    cursor: '#000000',
    ansi: OWN_PALETTES.light.ansi,
  })
})

test.each([
  ['', 'it has no background colour'],
  ['background = #000000', 'it has no foreground colour'],
  ['background = #000000\nforeground = #12345', 'line 2 must give a colour'],
  ['palette = #000000', 'line 1 must give a colour'],
  [build({ 'Background Color': { 'Red Component': 1 } }), 'Background Color: Green Component'],
  [build(['a list']), 'it has no background colour'],
])('%j is refused by name', (text, cause) => {
  expect(() => read(text)).toThrow(
    `"theme" cannot be used as a colour scheme of Ghostty or iTerm2: ${cause}`,
  )
})
