import fc from 'fast-check'
import { expect, test } from 'vitest'
import { cleanTitle } from '../../../base/titles'
import { newPaneRecord } from '../../store/records'
import { applyAgentEvent } from './identity'

const launch = { id: 'l_new', agent: 'claude', cwd: '/app' }
const session = (id) => ({ id, store: null, hadTurn: true, title: null, bypassesPermissions: null })
const paneWith = (fields, expected = null) =>
  newPaneRecord({
    id: 'p',
    cwd: '/app',
    launch,
    run: { launch, expected, session: null },
    ...fields,
  })

const events = fc.array(
  fc.record(
    {
      session: fc.constantFrom('a', 'b', 'c').map((id) => ({ id, store: null })),
      claim: fc.constantFrom('startup', 'clear', 'prompt'),
      hadTurn: fc.boolean(),
      endReason: fc.constant('other'),
    },
    { requiredKeys: ['session'] },
  ),
  { maxLength: 12 },
)
const play = (record, list) =>
  list.reduce((current, event) => applyAgentEvent(current, event).record, record)
const holds = (check) => fc.assert(fc.property(events, check), { seed: 7, numRuns: 500 })

test('the session is that of the last claim, whatever comes after it', () =>
  holds((list) => {
    expect(play(paneWith({}), list).session?.id).toBe(
      list.findLast(({ claim }) => claim)?.session.id,
    )
  }))

test('a session that has had a turn keeps that mark while it is the pane’s', () =>
  holds((list) => {
    const own = list.filter((event) => event.session.id === 'a')
    expect(play(paneWith({ session: session('a') }), own).session.hadTurn).toBe(true)
  }))

test('a resume keeps the expected record until the agent has claimed it', () =>
  holds((list) => {
    const others = list.filter((event) => !(event.claim && event.session.id === 'a'))
    const before = paneWith({ session: session('a') }, 'a')
    const after = play(before, others)
    expect(after.session).toEqual(before.session)
    expect(
      applyAgentEvent(after, { session: { id: 'a', store: null }, claim: 'resume' }).proof,
    ).toBe('confirmed')
  }))

test('a sleeping conversation gives way only to one that has had a turn', () =>
  holds((list) => {
    const sleeping = paneWith({ launch: { ...launch, id: 'l_old' }, session: session('old') })
    const unprompted = list.map((event) => ({ ...event, hadTurn: false }))
    const after = play(sleeping, unprompted)
    expect([after.launch.id, after.session.id]).toEqual(['l_old', 'old'])
    const prompted = play(after, [
      { session: { id: 'a', store: null }, claim: 'prompt', hadTurn: true },
    ])
    expect([prompted.launch.id, prompted.session.id]).toEqual(['l_new', 'a'])
  }))

test('what an agent reports as it is put to sleep does not wake its pane', () =>
  holds((list) => {
    expect(play(paneWith({ session: session('a'), asleep: true }), list).asleep).toBe(true)
  }))

test('a title is one short line, with no control characters and no key', () => {
  expect(cleanTitle(' fix\n\x1b[31mit with sk-made-up-0123456789abcdef ')).toBe(
    'fix it with <secret>',
  )
  expect(cleanTitle('😀'.repeat(200))).toBe(`${'😀'.repeat(80)}…`)
  expect(cleanTitle(' \n')).toBe(null)
})
