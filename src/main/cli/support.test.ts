import { expect, test } from 'vitest'
import { table } from './support'

test('columns line up after wide characters, emoji, accents and control characters', () => {
  const names = ['plain', '日本語', '👩‍💻', 'cafe\u0301', '\x1b[1m']
  expect(table(names.map((name) => [name, '|'])).split('\n')).toEqual([
    'plain   |',
    '日本語  |',
    '👩‍💻      |',
    'cafe\u0301    |',
    '\uFFFD[1m    |',
  ])
})

test('no cell breaks its row', () => {
  const cells = ['a\nb', 'a\r\nb', 'a\tb', 'a\u2028b', 'a\u0085b', 'a\vb']
  expect(table(cells.map((cell) => [cell, '|'])).split('\n')).toEqual([
    ...Array(4).fill('a b  |'),
    ...Array(2).fill('a\uFFFDb  |'),
  ])
})
