import { expect, test } from 'vitest'
import { StateFeed } from '../host/state-feed'
import { changeReport, reportElsewhere, startReport } from './report'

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
