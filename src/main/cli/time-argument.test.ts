import { expect, test } from 'vitest'
import { parseTime } from './time-argument'

const now = new Date(2027, 1, 28, 12, 0)

test.each([
  ['now', now],
  ['90m', new Date(2027, 1, 28, 13, 30)],
  ['+1h5s', new Date(2027, 1, 28, 13, 0, 5)],
  ['17:30', new Date(2027, 1, 28, 17, 30)],
  ['9:00', new Date(2027, 2, 1, 9, 0)],
  ['2027-03-01 09:00', new Date(2027, 2, 1, 9, 0)],
  ['2027-03-01T09:00+02:00', new Date(Date.UTC(2027, 2, 1, 7))],
  ['2027-03-01T09:00:01.5Z', new Date(Date.UTC(2027, 2, 1, 9, 0, 1, 500))],
  ['1803891600000', new Date(1803891600000)],
])('"%s" is a time', (text, expected) => {
  expect(parseTime(text, now)).toBe(expected.getTime())
})

test.each([
  '',
  '90',
  '1.5h',
  '-5m',
  '24:00',
  '5:30pm',
  '01/03/2027',
  '2027-03-01',
  '2027-02-30T09:00',
])('"%s" is refused', (text) => {
  expect(() => parseTime(text, now)).toThrow('Give a delay')
})
