// A plugin for the terminal interface of OpenCode and Kilo: tells Reprise which session is on screen.
import { post, wholePrompt } from '../hooks/post.mjs'

/** No event says that the screen has gone to another session. */
const LOOK_EVERY_MS = 200
/** The first prompt goes with every report, to stand in for a title. */
const TITLE_LENGTH = 1000
/** For a command or an error. Longer than Reprise shows, so it can tell that a text was cut. */
const TEXT_LENGTH = 50_000
/** With one of these, the home screen shows only for a moment, and is not ready for a prompt. */
const LEAVES_HOME = /^(-[sc]|--(session|continue|prompt)(=|$))/

/** Undefined until OpenCode has completed the reply, which can be just after it has gone idle. */
function outcomeOf({ error, finish, time }) {
  if (error) return error.name === 'MessageAbortedError' ? 'interrupted' : 'failed'
  if (!time.completed) return undefined
  // A turn stops at its tool calls only when the user has refused one.
  return finish === 'tool-calls' ? 'interrupted' : 'finished'
}

async function tui({ route, state, event, lifecycle }) {
  const { HOME, USERPROFILE, XDG_DATA_HOME, OPENCODE_DB, KILO_DB } = process.env
  const env = { HOME, USERPROFILE, XDG_DATA_HOME, OPENCODE_DB, KILO_DB }
  const startsAtHome = !process.argv.some((word) => LEAVES_HOME.test(word))
  /** Sessions that have put a question to the user. A subagent's shows on its parent's screen. */
  const askers = new Set()
  /** The ids of the user's new messages that have not been reported as prompts. */
  const unreported = new Set()
  /** When the user's newest message was made. */
  let newestAt = Date.now()
  /** The id of the prompt whose outcome is still to be reported. */
  let open
  /** From a reported prompt until the session is next idle. */
  let isBusy = false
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
  const askedIn = (id) => {
    const own = [id, ...askers].filter((one) => rootOf(one)?.id === id)
    const { permission, metadata, patterns } =
      own.flatMap((one) => state.session.permission(one))[0] ?? {}
    return (
      permission && {
        permission,
        subject: (metadata?.command ?? patterns?.join(', '))?.slice(0, TEXT_LENGTH),
      }
    )
  }
  /** Undefined for the messages that OpenCode files as the user's, as for compaction. */
  const typedIn = ({ id }) => state.part(id).find((part) => part.text && !part.synthetic)?.text
  const describe = ({ id, directory, title }) => {
    const first = state.session.messages(id).find(({ role }) => role === 'user')
    const prompt = first && typedIn(first)?.slice(0, TITLE_LENGTH)
    const status = statusOf(id)
    return { id, directory, title, prompt, hadTurn: Boolean(first), status, env, ...askedIn(id) }
  }
  /** Unlike the state of the screen, a turn's start and its outcome are each sent once. */
  const reportTurns = (report) => {
    const messages = state.session.messages(report.id)
    const outcomeBefore = (until) => {
      const from = messages.findIndex(({ id }) => id === open)
      const reply = messages.slice(from, until).findLast(({ role }) => role === 'assistant')
      return from >= 0 && reply ? outcomeOf(reply) : undefined
    }
    for (const [index, message] of messages.entries()) {
      if (!unreported.has(message.id) || !typedIn(message)) continue
      // A prompt that was typed in mid-turn waits until a reply to it begins.
      const hasReply = messages.slice(index).some(({ role }) => role === 'assistant')
      if (!hasReply && (isBusy || report.status === 'idle')) break
      const working = { ...report, status: 'working' }
      // Nothing stopped a turn that this prompt joins, so it counts as finished.
      if (isBusy)
        post({ ...working, outcome: 'finished', isAnswerless: outcomeBefore(index) !== 'finished' })
      post({ ...working, startsTurn: true, typed: wholePrompt(typedIn(message)) })
      unreported.delete(message.id)
      open = message.id
      isBusy = true
      reported = JSON.stringify(working)
    }
    if (report.status !== 'idle') return
    isBusy = false
    const outcome = outcomeBefore(messages.length)
    if (!outcome) return
    const error = outcome === 'failed' ? messages.findLast((one) => one.error)?.error : undefined
    post({ ...report, outcome, error: error?.data?.message?.slice(0, TEXT_LENGTH) })
    open = undefined
    reported = JSON.stringify(report)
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
      if (session) reportTurns(report)
      const text = JSON.stringify(report)
      if (text !== reported) post(report)
      reported = text
    } catch {
      // An error from a timer would be drawn over the agent's screen.
    }
  }

  for (const name of ['permission.asked', 'question.asked'])
    event.on(name, ({ properties }) => askers.add(properties.sessionID))
  event.on('message.updated', ({ properties: { info } }) => {
    // A fork repeats its parent's messages under new ids, with their old times.
    const isNew = info.role === 'user' && info.time.created > newestAt
    if (!isNew) return
    newestAt = info.time.created
    unreported.add(info.id)
  })
  // After OpenCode's own listeners have brought its state up to date.
  for (const name of ['session.status', 'message.updated']) event.on(name, () => setTimeout(look))
  const timer = setInterval(look, LOOK_EVERY_MS)
  lifecycle.onDispose(() => clearInterval(timer))
}

export default { id: 'reprise', tui }
