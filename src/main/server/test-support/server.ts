// The real connections, router and layout, over machines whose panes have no processes.

import { HostClient } from '../../../shared/protocol/client'
import { channelPair } from '../../base/transport/channel-pair'
import { StateFeed } from '../../machine/host/state-feed'
import { EMPTY_STATE } from '../../machine/store/stored-state'
import { serveConnection } from '../connection'
import { hostMethods } from '../host-methods'
import { SharedLayout } from '../layout/shared-layout'
import { layoutMethods } from '../layout-methods'
import { Router } from '../router'
import { Typing } from '../typing'

export function testServer() {
  const feed = new StateFeed({
    notices: [],
    layout: EMPTY_STATE.layout,
    panes: {},
    closedPanes: [],
  })
  const disk = { layout: EMPTY_STATE.layout }
  let staged = disk.layout
  const store = {
    stageLayout: (layout) => {
      staged = layout
    },
    commit: () => Object.assign(disk, { layout: staged }),
  }
  const layout = new SharedLayout(store, feed)
  const closed = new Map()
  /** All that has reached a machine, as `[host, method, params]`. */
  const reached = []
  /** A call that opens a pane answers once `starting` has settled. */
  const pace = { starting: Promise.resolve() }

  const machine = (host) => {
    const places = layout.placesOn(host)
    const showClosed = () => feed.set('closedPanes', [...closed.values()].reverse())
    const opened = async (id, cwd, name = null) => {
      const pane = { id, host, cwd, name, status: 'shell' }
      feed.setPane(pane)
      places.commit()
      await pace.starting
      return pane
    }
    const handlers = {
      'folder.resolve': ({ path }) => path,
      'pane.create': ({ id, cwd = '/', name, split, workspaceId }) => {
        places.add(id, cwd, { split, workspaceId })
        return opened(id, cwd, name)
      },
      'pane.close': ({ pane: id }) => {
        closed.set(id, { ...feed.state.panes[id], place: places.take(id) })
        places.commit()
        showClosed()
        feed.removePane(id)
      },
      'pane.reopen': ({ paneId }) => {
        const pane = closed.get(paneId)
        closed.delete(paneId)
        showClosed()
        places.putBack(pane)
        return opened(pane.id, pane.cwd)
      },
    }
    return {
      call: async (method, params) => {
        reached.push([host, method, params])
        return handlers[method]?.(params)
      },
      attach: (paneId) => ({
        input: () => reached.push([host, 'input', paneId]),
        fit: () => reached.push([host, 'fit', paneId]),
        ack: () => reached.push([host, 'ack', paneId]),
        detach() {},
      }),
    }
  }
  const hostOf = (id) => (feed.state.panes[id] ?? closed.get(id))?.host
  const router = new Router({
    feed,
    layout,
    local: machine('local'),
    remotes: { machine, hostOf, callEach: () => [] },
    handlers: { ...hostMethods({ feed }), ...layoutMethods(feed, layout) },
  })

  /** A subscribed client. `state` is its copy, kept by events alone. */
  const connect = async (role = 'everything') => {
    const [near, far] = channelPair()
    serveConnection(
      far,
      { feed, layout, router, typing: new Typing(), recordOf: () => ({}), log() {} },
      role,
    )
    const client = new HostClient(near)
    await client.subscribe((state) => Object.assign(client, { state }))
    return client
  }
  return { connect, feed, disk, reached, pace, places: layout.placesOn('local') }
}
