import fc from 'fast-check'

const csi = (body: fc.Arbitrary<string>) => body.map((text) => `\x1b[${text}`)
const small = fc.integer({ min: 0, max: 13 })
const byte = fc.integer({ min: 0, max: 255 })

const text = fc.string({
  unit: fc.constantFrom(...'abq#  é世界😀', 'e\u0301', '\u0301', '❤\ufe0f'),
  minLength: 1,
  maxLength: 16,
})

const colour = fc.oneof(
  fc.constantFrom(31, 37, 39, 42, 49, 95, 104).map(String),
  fc.tuple(fc.constantFrom(38, 48, 58), byte).map(([target, index]) => `${target};5;${index}`),
  fc.tuple(fc.constantFrom(38, 48, 58), byte, byte).map(([to, r, g]) => `${to};2;${r};${g};7`),
)
const attribute = fc.constantFrom(...'0 1 2 3 4 4:3 5 7 8 9 21 22 23 24 27 53 59'.split(' '))
const rendition = fc.array(fc.oneof(colour, attribute), { maxLength: 3 })

const privateMode = fc.constantFrom(
  ...[1, 6, 7, 9, 25, 45, 66, 1000, 1002, 1003, 1004, 1006, 1016, 2004, 2026],
)
const setOrReset = fc.constantFrom('h', 'l')

const sequence = fc.oneof(
  { weight: 3, arbitrary: csi(rendition.map((parameters) => `${parameters.join(';')}m`)) },
  csi(fc.tuple(small, small).map(([row, column]) => `${row};${column}H`)),
  csi(fc.tuple(small, fc.constantFrom(...'ABCDGd@PXLMSTb')).map((parts) => parts.join(''))),
  csi(fc.constantFrom('J', '1J', '2J', '3J', 'K', '1K', '2K', '?J', '?K', '1"q', '0"q')),
  csi(fc.tuple(small, small).map(([top, bottom]) => `${top % 5};${bottom % 7}r`)),
  csi(fc.tuple(privateMode, setOrReset).map(([mode, final]) => `?${mode}${final}`)),
  csi(fc.tuple(fc.constantFrom('?47', '?1047', '?1049'), setOrReset).map((p) => p.join(''))),
  csi(fc.tuple(fc.constantFrom(4, 20), setOrReset).map((parts) => parts.join(''))),
  csi(fc.constantFrom('>1u', '>5u', '<u', '=3u', '=8;2u', '0 q', '3 q', '6 q', 'g', '3g', '!p')),
  fc
    .constantFrom(...['7', '8', 'M', 'D', 'H', '=', '(0', '(B', ')0', '(A', 'c'])
    .map((s) => `\x1b${s}`),
  fc.constantFrom(
    '\x1b]8;;https://example.com/a\x1b\\',
    '\x1b]8;id=b;https://example.com/b\x07',
    '\x1b]8;;\x1b\\',
    '\x1b]0;a títle\x07',
    '\x1bP$qm\x1b\\',
    '\x1b_Gi=1\x1b\\',
  ),
)

/** What programs send to terminals, as a list of pieces. */
export const outputPieces = fc.array(
  fc.oneof(
    { weight: 3, arbitrary: text },
    {
      weight: 2,
      arbitrary: fc.constantFrom('\r\n', '\r\n', '\n', '\r', '\b', '\t', '\x0e', '\x0f'),
    },
    { weight: 6, arbitrary: sequence },
  ),
  { maxLength: 60, size: 'max' },
)

/** What a log holds: text, colours and whole line ends. */
export const plainPieces = fc.array(
  fc.oneof(
    text,
    fc.constantFrom('\r\n', '\r\n', '\r\n', '\r', '\t'),
    csi(rendition.map((parameters) => `${parameters.join(';')}m`)),
  ),
  { maxLength: 60, size: 'max' },
)
