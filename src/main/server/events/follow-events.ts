// Turns a host's states into events, for `reprise events` and for the setting `onEvent`.
import { asLastSeen, eventsBetween, type ScriptEvent, type WatchedState } from './events-between'
import { type ReadTurns, TurnFollower } from './turn-follower'

/** @returns a function to call with every state. The first is the starting point, and tells nothing. */
export function followEvents(
  readTurns: ReadTurns,
  tell: (event: ScriptEvent) => void,
): (state: WatchedState) => void {
  let seen: { state: WatchedState; turns: TurnFollower } | undefined
  const start = Date.now()
  return (state) => {
    seen ??= { state, turns: new TurnFollower(state.panes, start, readTurns, tell) }
    const events = eventsBetween(seen.state, state, { now: Date.now(), start })
    seen.state = asLastSeen(seen.state, state)
    // A turn's end is told before the status that it leads to.
    for (const event of events) if (event.type === 'opened') tell(event)
    seen.turns.follow(state.panes)
    for (const event of events) if (event.type !== 'opened') tell(event)
  }
}
