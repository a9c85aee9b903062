// One turn in an existing session, with no pane. It goes through the same plan as a restore.
import type { AskResult, SessionSummary } from '../../../shared/protocol/history'
import { HostError, messageOf } from '../../../shared/protocol/messages'
import type { Params } from '../../../shared/protocol/methods'
import type { Environment } from '../../agents/descriptor'
import { lastWords, runProgram } from '../../agents/kit/run-program'
import { maskSecretsIn } from '../../base/secrets'
import { requireFolder } from '../../platform/folders'
import { applyDifference, cleanEnvironment } from '../environment/variables'
import { gatherFacts } from '../plan/facts'
import { holderInside, holderOutside } from '../plan/holders'
import { ledgerFor } from '../plan/owed-turns'
import { type LaunchPlan, plan } from '../plan/plan'
import { hadEnded, nameTurns } from '../plan/turn-facts'
import { keepCopy } from './copy-chores'
import type { History } from './history'
import { recordOfSession, withSessionLock } from './session-record'

type Request = Params<'history.ask'>

const ELSEWHERE = 'Add --no-restore-cwd to run it in the current folder, or --cwd for another.'

/** What the caller's shell has beyond a login, such as a key that was exported by hand. */
function callersOwn(caller: Environment | undefined, login: Environment): Environment {
  const entries = Object.entries(caller ? cleanEnvironment(caller) : {})
  return Object.fromEntries(entries.filter(([name, value]) => login[name] !== value))
}

async function planTurn(
  history: History,
  session: SessionSummary,
  request: Request,
): Promise<LaunchPlan> {
  const { context } = history
  const cwd = request.cwd ? await requireFolder(request.cwd) : session.cwd
  if (!cwd)
    throw new HostError('failed', `No folder is recorded for session ${session.id}. ${ELSEWHERE}`)
  const record = await recordOfSession(history, session, cwd)
  const facts = await gatherFacts(context, record, {
    env: callersOwn(request.env, await context.login.base()),
    ledger: ledgerFor(record, [], context.ledgers().values()),
  })
  if (facts.agent)
    facts.agent.holder =
      holderInside(context.panes, facts.agent) ??
      (await holderOutside(context.stores, context.panes, facts.agent))
  const planned = plan(record, facts)
  if (planned.kind === 'launch') {
    const lost = planned.missing.filter(hadEnded)
    const lacks =
      lost.length > 0
        ? [`The agent answered without ${nameTurns(lost)}, which its store has lost.`]
        : []
    return { ...planned, warnings: [...planned.warnings, ...lacks] }
  }
  const message = planned.kind === 'blocked' ? planned.message : 'There is nothing to resume.'
  throw new HostError('failed', facts.folderProblem ? `${message} ${ELSEWHERE}` : message)
}

async function runTurn(
  history: History,
  asked: SessionSummary,
  request: Request,
  signal: AbortSignal,
): Promise<AskResult> {
  const { descriptor, invocation, session, warnings, putBack } = await planTurn(
    history,
    asked,
    request,
  )
  const { oneShot, name } = descriptor
  if (!oneShot || !session) throw new HostError('failed', `${name} cannot run a single turn.`)
  const { prompt, args: extraArgs = [] } = request
  // The plan has already dropped a bypass flag that may not stay.
  const asking = { ...invocation, session, keepBypass: true, prompt, extraArgs }
  const parts = await history.context.stores.turnCommand(descriptor, asking)
  if (!parts) throw new HostError('failed', `${name} cannot run a single turn.`)
  if (putBack) await history.putBack(putBack)

  const { cwd } = invocation
  const env = applyDifference(invocation.env, { ...parts.env, PWD: cwd })
  const turn = { ...invocation, args: parts.args, env }
  const { stores } = history.context
  const output = await stores.aroundTurn(descriptor, session, turn, () =>
    runProgram(turn, { input: parts.input, signal }),
  )
  const { sessionId, text, error } = oneShot.read(output)
  if (error !== null || output.status !== 0)
    throw new HostError(
      'failed',
      `${name} failed: ${maskSecretsIn(error ?? (lastWords(output) || 'it gave no cause.'))}`,
    )

  // A compression during the turn gives the conversation a new id.
  const after = await stores.findSession(descriptor, session, env)
  const tip = after.kind === 'found' ? after.session.id : session.id
  const leadsToTip = async (id: string): Promise<boolean> => {
    const named = await stores.findSession(descriptor, { ...session, id }, env)
    return named.kind === 'found' && named.session.id === tip
  }
  // An agent may name the conversation by the id that it had before a compression.
  if (
    sessionId !== session.id &&
    sessionId !== tip &&
    !(sessionId && (await leadsToTip(sessionId)))
  ) {
    const used = sessionId
      ? `answered in session ${sessionId}`
      : 'did not say which session it used'
    throw new HostError('failed', `${name} was asked for session ${session.id}, but ${used}.`)
  }
  try {
    await stores.kept.sync(asked)
    if (await stores.kept.find(asked))
      await history.inTurn(asked, () => keepCopy(history.context, asked))
  } catch (cause) {
    warnings.push(`The turn was taken, but may not outlast a power cut: ${messageOf(cause)}`)
  }
  return { sessionId: tip, cwd, text, warnings }
}

export class Asks {
  private readonly running = new Map<string, AbortController>()

  constructor(private readonly history: History) {}

  async ask(request: Request): Promise<AskResult> {
    const stop = new AbortController()
    this.running.set(request.askId, stop)
    try {
      const session = await this.history.require(request.session, 'ask')
      return await withSessionLock(this.history.context, session, () =>
        runTurn(this.history, session, request, stop.signal),
      )
    } finally {
      this.running.delete(request.askId)
    }
  }

  cancel(askId: string): void {
    this.running.get(askId)?.abort()
  }

  cancelAll(): void {
    for (const stop of this.running.values()) stop.abort()
  }
}
