// A plugin for OpenCode's terminal interface: tells Reprise which session is on screen.
import { post } from '../hooks/post.mjs'

/** No event says that the screen has gone to another session. */
const LOOK_EVERY_MS = 200
const PROMPT_LENGTH = 1000
/** With one of these, the home screen shows only for a moment, and is not ready for a prompt. */
const LEAVES_HOME = /^(-[sc]|--(session|continue|prompt)(=|$))/

async function tui({ route, state, event, lifecycle }) {
  const { HOME, USERPROFILE, XDG_DATA_HOME, OPENCODE_DB } = process.env
  const env = { HOME, USERPROFILE, XDG_DATA_HOME, OPENCODE_DB }
  const startsAtHome = !process.argv.some((word) => LEAVES_HOME.test(word))
  /** Sessions that have put a question to the user. A subagent's shows on its parent's screen. */
  const askers = new Set()
  let shown
  let reported

  const rootOf = (id) => {
    const session = id && state.session.get(id)
    return session?.parentID ? rootOf(session.parentID) : session
  }
  const isAsking = (id) =>
    state.session.permission(id).length + state.session.question(id).length > 0
  const statusOf = (id) => {
    if ([id, ...askers].some((one) => isAsking(one) && rootOf(one)?.id === id)) return 'waiting'
    return (state.session.status(id)?.type ?? 'idle') === 'idle' ? 'idle' : 'working'
  }
  const describe = ({ id, directory, title }) => {
    const first = state.session.messages(id).find(({ role }) => role === 'user')
    const typed = first && state.part(first.id).find((part) => part.text && !part.synthetic)
    const prompt = typed?.text.slice(0, PROMPT_LENGTH)
    return { id, directory, title, prompt, hadTurn: Boolean(first), status: statusOf(id), env }
  }
  const look = () => {
    try {
      // The home screen has no session, so the last one stays the pane's until the next prompt.
      const session = rootOf(route.current.params?.sessionID) || rootOf(shown)
      const report = session ? describe(session) : { home: true }
      // At the start, keys are lost until the session's messages are on screen.
      const isUp = startsAtHome || (session && state.session.messages(session.id).length > 0)
      if (!reported && !(state.ready && isUp)) return
      shown = session?.id ?? shown
      const text = JSON.stringify(report)
      if (text !== reported) post(report)
      reported = text
    } catch {
      // An error from a timer would be drawn over the agent's screen.
    }
  }

  for (const name of ['permission.asked', 'question.asked'])
    event.on(name, ({ properties }) => askers.add(properties.sessionID))
  // After OpenCode's own listeners have brought its state up to date.
  for (const name of ['session.status', 'message.updated']) event.on(name, () => setTimeout(look))
  const timer = setInterval(look, LOOK_EVERY_MS)
  lifecycle.onDispose(() => clearInterval(timer))
}

export default { id: 'reprise', tui }
