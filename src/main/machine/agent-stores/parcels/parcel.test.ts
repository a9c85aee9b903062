import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { MAX_PARCEL_BYTES } from '../../../../shared/protocol/moves'
import { filesUnder } from '../../../agents/kit/copy-files'
import { packParcel } from './pack'
import { BLOCK_BYTES, digestOfFile } from './parcel-format'
import { applyParcel, checkParcel, filesIn, labelOfPlace } from './unpack'

const root = mkdtempSync(join(tmpdir(), 'reprise-parcel-'))
afterAll(() => rmSync(root, { recursive: true }))

const contentsOf = (folder) =>
  Object.fromEntries(
    filesUnder([folder]).map((file) => [relative(folder, file), readFileSync(file, 'latin1')]),
  )

function twoMachines() {
  const home = mkdtempSync(join(root, 'case-'))
  const [source, place, file, inventories] = ['source', 'place', 'parcel', 'known'].map((name) =>
    join(home, name),
  )
  mkdirSync(source)
  const pack = (manifest = 'first') => ({
    ...{ file, place },
    ...packParcel({
      file,
      manifest,
      folders: { store: source },
      base: labelOfPlace({ place })?.digest ?? null,
      inventories,
    }),
  })
  const write = (name, text) => {
    mkdirSync(dirname(join(source, name)), { recursive: true })
    writeFileSync(join(source, name), text)
  }
  return { source, place, pack, write, arrived: () => contentsOf(join(filesIn(place), 'store')) }
}

function deliver(parcel) {
  checkParcel(parcel)
  applyParcel(parcel)
}

/** As a sender would, whose own digest of the parcel is right. */
function withHeader(parcel, change) {
  const [line, ...blocks] = readFileSync(parcel.file, 'latin1').split('\n')
  const header = JSON.parse(line)
  change(header)
  writeFileSync(parcel.file, [JSON.stringify(header), ...blocks].join('\n'), 'latin1')
  return { ...parcel, size: statSync(parcel.file).size, digest: digestOfFile(parcel.file) }
}

test('any series of changes arrives as it was, though parcels are lost or half applied', () => {
  const length = fc.constantFrom(0, 1, BLOCK_BYTES - 1, BLOCK_BYTES, 2 * BLOCK_BYTES + 7)
  const step = fc.record({
    name: fc.constantFrom('a', 'b.jsonl', 'in/c d'),
    text: fc.option(
      fc
        .tuple(length, fc.constantFrom('', 'x', 'yy'))
        .map(([count, end]) => 'x'.repeat(count) + end),
    ),
    fate: fc.constantFrom('arrives', 'arrives', 'lost', 'crash'),
  })
  fc.assert(
    fc.property(fc.array(step, { maxLength: 6 }), (steps) => {
      const { source, place, pack, write, arrived } = twoMachines()
      for (const [manifest, { name, text, fate }] of steps.entries()) {
        if (text === null) rmSync(join(source, name), { force: true })
        else write(name, text)
        const parcel = pack(String(manifest))
        if (fate === 'lost') continue
        mkdirSync(place, { recursive: true })
        if (fate === 'arrives') deliver(parcel)
        else renameSync(parcel.file, join(place, 'pending.parcel'))
        expect(labelOfPlace({ place })?.manifest).toBe(String(manifest))
        expect(arrived()).toEqual(contentsOf(source))
      }
    }),
    { seed: 1, numRuns: 25 },
  )
})

test('a later parcel has what was added, whatever the size of the file', () => {
  const { source, pack, write } = twoMachines()
  write('long.jsonl', 'x'.repeat(200 * BLOCK_BYTES + 5))
  deliver(pack())
  appendFileSync(join(source, 'long.jsonl'), 'one more turn')
  expect(pack().size).toBeLessThan(500)
})

const setPath = (path) => (parcel) => withHeader(parcel, ({ changed }) => (changed[1].path = path))

test.each([
  ['cut', (parcel) => truncateSync(parcel.file, parcel.size - 1) ?? parcel, 'it is cut'],
  ['damaged', (parcel) => ({ ...parcel, digest: '0'.repeat(64) }), 'damaged on its way'],
  ['leading upwards', setPath('store/../../../out'), "outside the parcel's place"],
  ['absolute', setPath(join(root, 'out')), "outside the parcel's place"],
  ['with a backslash', setPath('..\\out'), "outside the parcel's place"],
  [
    'removing outside',
    (parcel) => withHeader(parcel, ({ removed }) => removed.push('../out')),
    "outside the parcel's place",
  ],
  ['naming a file twice', setPath('store/a'), 'one path twice'],
  ['with a file under a file', setPath('store/a/b'), 'one path twice'],
  [
    'oversized',
    (parcel) => withHeader(parcel, ({ changed }) => (changed[1].size = MAX_PARCEL_BYTES)),
    'over the limit of 4 GiB',
  ],
  [
    'short of a block',
    (parcel) => withHeader(parcel, ({ changed }) => changed[1].blocks.pop()),
    'would not come out as it was sent',
  ],
  [
    'on an unknown base',
    (parcel) => withHeader(parcel, (header) => (header.base = '1'.repeat(64))),
    'builds on a parcel that is not here',
  ],
])('a parcel that is %s is refused whole', (_name, spoil, cause) => {
  const { pack, write, arrived } = twoMachines()
  write('a', 'old')
  deliver(pack())
  write('a', 'new')
  write('b', 'added')
  expect(() => deliver(spoil(pack()))).toThrow(cause)
  expect(arrived()).toEqual({ a: 'old' })
  expect(existsSync(join(root, 'out'))).toBe(false)
})
