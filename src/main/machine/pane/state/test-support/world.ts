// A model of all that surrounds one pane: processes, the disk, slow jobs and timers. It runs the
// real `step` and `plan`, and checks after every event what must always hold.

import { expect } from 'vitest'
import { AGENTS } from '../../../../agents/registry'
import { intentOf } from '../../../launch/intent'
import { plan, resumeRequestOf } from '../../../plan/plan'
import { newPaneRecord } from '../../../store/records'
import { holdsKeys } from '../key-route'
import { initialState, LIVE, QUEUED } from '../state'
import { step } from '../step'
import { viewOf } from '../view'

const SETTINGS = { agents: {}, launchers: {}, wrappers: {} }

function deepFreeze(value) {
  if (typeof value !== 'object' || !value || Object.isFrozen(value)) return value
  // Descriptors belong to the registry.
  for (const [key, part] of Object.entries(value)) if (key !== 'descriptor') deepFreeze(part)
  return Object.freeze(value)
}

export const sessionOf = (id) => ({
  id,
  store: '/store',
  hadTurn: true,
  title: null,
  bypassesPermissions: null,
})

export const launchOf = (agent, id, origin = 'host') => ({
  ...{ id, agent, origin, kind: 'conversation', argv: [agent], cwd: '/app', env: {}, secrets: [] },
  ...{ credentialInArguments: false, fromSettings: null, wrapper: null, unhooked: null },
})

export class World {
  clock = 0
  serial = 0
  /** Effects that wait for a result. */
  jobs = []
  timers = []
  /** The pane's process, while it lives. */
  child = null
  /** Every run of an agent, the latest last. */
  runs = []
  /** By ticket. */
  requests = []
  hasPty = true
  lastKeyAt = -Infinity
  isHidden = false
  /** What viewers' keys and held text have reached: `{ to: 'shell' | 'agent', text }`. */
  received = []

  /** @param fields of a stored record; with none, the pane is new */
  constructor(fields) {
    const record = newPaneRecord({ id: 'p', cwd: '/app', ...fields })
    this.state = initialState(record, fields ? QUEUED : LIVE, 0)
    this.disk = record
  }

  get view() {
    return viewOf(this.state)
  }

  get liveAgent() {
    return this.runs.find(({ isAlive }) => isAlive)
  }

  /** Gives the pane one event, with all that follows at once. */
  send(event) {
    const before = this.state
    const open = this.requests.filter(({ reply }) => !reply)
    this.dispatch(event)
    const { work } = this.state
    const startedFresh =
      (work?.operation.kind === 'start-fresh' && work.stage.kind === 'spawning') ||
      open.some(({ operation, reply }) => operation.kind === 'start-fresh' && reply === 'done')
    this.checkConversation(before, event, startedFresh)
    if (before.record.closed) expect(this.state.record.closed).toBe(before.record.closed)
    if (this.state.life !== 'closed') expect(this.disk).toBe(this.state.record)
    if (this.state.turns !== before.turns) {
      const [earlier, last] = this.state.turns.slice(-2)
      if (last) expect([earlier.number + 1, earlier.endedAt === null]).toEqual([last.number, false])
    }
    expect(this.runs.filter(({ isAlive }) => isAlive).length).toBeLessThan(2)
  }

  ask(operation) {
    const request = { operation, reply: null }
    this.send({ kind: 'asked', operation, ticket: this.requests.push(request) - 1 })
    return request
  }

  type(text = 'x') {
    this.lastKeyAt = this.clock
    this.send({ kind: 'keys', text })
  }

  /** Keys from a viewer, which the pane may hold. `type` is for keys that reach the process. */
  press(keys) {
    if (holdsKeys(this.state, Buffer.from(keys), this.clock))
      return this.send({ kind: 'keys-held', keys, promptId: `q${++this.serial}` })
    if (this.child) this.received.push({ to: this.liveAgent ? 'agent' : 'shell', text: keys })
    this.type(keys)
  }

  /** The host looks at the screen of an agent that has just drawn. */
  look(obstacle = null) {
    const { tokenHash } = this.runs.at(-1)
    const seen = { tokenHash, obstacle, takesPaste: true, lastOutputAt: this.clock }
    this.send({ kind: 'entry-seen', ...seen })
  }

  /** @param trouble what is wrong with the world as this job looks at it */
  answer(job, trouble = null) {
    this.jobs = this.jobs.filter((other) => other !== job)
    const result = (kind, rest) => this.send({ kind, job: job.job, ...rest })
    if (trouble === 'fails') return result('job-failed', { error: new Error('It failed.') })
    if (job.kind === 'spawn') return this.startProcess(job)
    if (job.kind === 'plan') return result('planned', { plan: this.planFor(job.record, trouble) })
    if (job.kind.startsWith('prepare')) return result('prepared', { start: this.startFor(job) })
    if (job.kind === 'end-processes' && this.child?.pid === job.child.pid) {
      // Agents leave cleanly when asked, and a shell then shows its prompt.
      if (this.liveAgent?.isTyped) this.endAgent(0, 'host')
      this.endChild({ code: 0, signal: null }, 'host')
    }
    result('job-done')
  }

  /** Answers every job, and those that follow, with no trouble. */
  settle() {
    for (let round = 0; this.jobs.length > 0; round++) {
      expect(round).toBeLessThan(500)
      this.answer(this.jobs[0])
    }
  }

  /** Lets time pass, and fires the timers that come due. */
  wait(ms) {
    this.clock += ms
    const due = this.timers.filter(({ at }) => at <= this.clock)
    this.timers = this.timers.filter((timer) => !due.includes(timer))
    for (const { event } of due) this.send(event)
  }

  /** The user types an agent into the shell. @returns whether the pane took it */
  typeAgent(agent, requested = null) {
    const hold = this.ask({ kind: 'hold', forTypedAgent: true })
    if (!hold.job) return false
    const launch = launchOf(agent, `l${++this.serial}`, 'shell')
    const run = { ...this.prepared({ descriptor: AGENTS[agent], launch }), requested }
    const pid = ++this.serial
    this.send({ kind: 'agent-typed', childPid: this.child?.pid, pid, run })
    const isTaken = this.state.agent?.tokenHash === run.tokenHash
    if (isTaken) this.runs.push({ tokenHash: run.tokenHash, isAlive: true, isTyped: true })
    this.answer(hold.job)
    return isTaken
  }

  report(event, run = this.runs.at(-1)) {
    const isSuccessor = event.session.id === `${this.state.record.run?.expected}+`
    const hook = { reporter: null, ownProcesses: null }
    this.send({ kind: 'agent-reported', tokenHash: run.tokenHash, event, isSuccessor, hook })
  }

  /** @param by `host` when Reprise asked for it */
  endAgent(status, by = 'itself') {
    const run = this.liveAgent
    if (!run.isTyped) return this.endChild({ code: status, signal: null }, by)
    Object.assign(run, { isAlive: false, status, by, endedAt: this.clock })
    this.send({ kind: 'agent-ended', tokenHash: run.tokenHash, status })
  }

  endChild(exit, by = 'itself') {
    const { pid } = this.child
    this.child = null
    const run = this.liveAgent
    const status = run?.isTyped ? null : exit.code
    if (run) Object.assign(run, { isAlive: false, status, by, endedAt: this.clock })
    this.send({ kind: 'child-exited', pid, exit })
  }

  dispatch(event) {
    const now = { clock: this.clock, date: this.clock }
    const { state, effects } = step(deepFreeze(this.state), event, now)
    this.state = state
    for (const effect of effects) this.perform(effect)
  }

  perform(effect) {
    if (effect.kind === 'store') this.disk = effect.record ?? this.disk
    else if (effect.kind === 'spawn') this.spawn(effect)
    else if (effect.kind === 'later') this.timers.push({ ...effect, at: this.clock + effect.ms })
    else if (effect.kind === 'hide') this.isHidden = true
    else if (effect.kind === 'type-draft') this.typeDraft(effect.text)
    else if ('job' in effect) this.jobs.push(effect)
    if (!('ticket' in effect)) return
    const request = this.requests[effect.ticket]
    expect(request.reply, 'a request is answered once').toBe(null)
    request.reply = effect.failure ? effect.failure.error : 'done'
    if (effect.kind === 'hold-begun') request.job = effect
  }

  typeDraft(text) {
    const { agent, outcome } = this.state
    expect(this.liveAgent?.tokenHash, 'held text goes only to a live agent').toBe(agent.tokenHash)
    expect(['blocked', 'mismatch', 'pending']).not.toContain(outcome.state)
    this.received.push({ to: 'agent', text })
  }

  spawn({ start, job }) {
    expect(this.child, 'a process is started beside another').toBe(null)
    expect(this.state.life).toBe('open')
    if (start.run)
      expect(this.disk.run.tokenHash, 'the run is stored first').toBe(start.run.tokenHash)
    // As on Windows, where the pid comes later.
    if (job % 3 === 0) this.jobs.push({ kind: 'spawn', start, job })
    else this.startProcess({ start, job })
  }

  startProcess({ start, job }) {
    if (!this.hasPty) return this.dispatch({ kind: 'job-failed', job, error: new Error('No PTY.') })
    this.child = { pid: ++this.serial, role: start.role }
    if (start.run) this.runs.push({ tokenHash: start.run.tokenHash, isAlive: true })
    this.dispatch({ kind: 'spawned', job, pid: this.child.pid })
  }

  planFor(record, trouble) {
    const { launch, session } = record
    const folderProblem = trouble === 'no-folder' ? 'does not exist' : null
    if (!launch) return plan(record, { folderProblem, agent: null, force: false })
    const descriptor = AGENTS[launch.agent]
    const tip = session && {
      id: trouble === 'moved-on' ? `${session.id}+` : session.id,
      store: '/store',
    }
    const isMissing = trouble === 'no-session' || !session?.hadTurn
    const lookup = isMissing
      ? session && { kind: 'missing', searched: '/store' }
      : { kind: 'found', session: tip, title: null }
    const intent = intentOf(launch, descriptor, SETTINGS, { HOME: '/home' })
    const agent = { descriptor, intent, lookup, session: tip, programFound: true, holder: null }
    agent.command = descriptor.resume(resumeRequestOf(record, agent))
    return plan(record, { folderProblem, agent, force: false })
  }

  prepared(start) {
    const invocation = { program: [start.launch.agent], args: [], cwd: '/app', env: {} }
    return { invocation, ...start, tokenHash: `t${++this.serial}`, requested: null }
  }

  startFor(job) {
    if (job.kind === 'prepare-agent') return { role: 'agent', run: this.prepared(job.start) }
    return job.program ? { role: 'program', program: job.program } : { role: 'shell' }
  }

  /** A conversation leaves the record only for a reason that the user or the agent gave. */
  checkConversation({ record: before }, event, startedFresh) {
    const owed = before.session?.hadTurn && before.session.id
    const { launch, session } = this.state.record
    if (!owed || startedFresh) return
    if (launch && session?.hadTurn && [owed, `${owed}+`].includes(session.id)) return
    if (event.kind === 'agent-reported') {
      expect([event.tokenHash, session?.id]).toEqual([before.run.tokenHash, event.event.session.id])
      expect(before.run.expected, 'a mismatch replaced the record').toBe(null)
    } else if (event.kind === 'session-kept') {
      expect(session.id).toBe(before.run.session.id)
    } else if (event.kind === 'agent-typed') {
      expect(session.id).toBe(event.run.requested.id)
    } else {
      const run = this.runs.find(({ tokenHash }) => tokenHash === before.run?.tokenHash)
      const followsKey = run?.endedAt - this.lastKeyAt <= 10_000
      const wasQuit = run?.by === 'itself' && (run.saidQuit || (run.status === 0 && followsKey))
      expect(wasQuit, `session ${owed} was lost on ${event.kind}`).toBe(true)
      expect([this.state.life, before.run.expected]).toEqual(['open', null])
    }
  }
}
