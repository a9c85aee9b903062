import { expect, test } from 'vitest'
import { StateFeed } from '../host/state-feed'
import { changeReport, currentEntries, reportElsewhere, startReport } from './report'

const pane = (id, state) => ({ id, restore: { state, actions: [] } })

test.each([
  [false, ['here', 'there']],
  [true, ['there']],
])("with the last report dismissed: %s, a remote's report lists %j", (dismissed, ids) => {
  const feed = new StateFeed({
    notices: [],
    panes: { here: pane('here', 'pending') },
    report: null,
  })
  startReport(feed, 'reboot', null)
  changeReport(feed, { dismissed })
  feed.setPane(pane('there', 'confirmed'))
  reportElsewhere(feed, 'box', 'crash', ['there'])
  expect(feed.state.report.panes.map(({ id }) => id)).toEqual(ids)
})

test.each([
  [{ state: 'launched', actions: [] }, 'launched'],
  [{ state: 'confirmed', actions: ['continue'] }, 'confirmed'],
  [{ state: 'pending', actions: ['resume'] }, 'pending'],
  [{ state: 'pending', actions: [] }, 'blocked'],
])('when its link is lost, a pane that was %j is reported as %s', (restore, outcome) => {
  const feed = new StateFeed({ notices: [], panes: { far: { id: 'far', restore } }, report: null })
  startReport(feed, 'reboot', null)
  const unreachable = { state: 'blocked', reason: 'host-unreachable', actions: ['retry'] }
  feed.setPane({ id: 'far', offline: true, restore: unreachable })
  expect(currentEntries(feed)[0].restore.state).toBe(outcome)

  changeReport(feed, { panes: currentEntries(feed) })
  feed.setPane(pane('far', 'confirmed'))
  expect(currentEntries(feed)[0].restore.state).toBe('confirmed')
})
