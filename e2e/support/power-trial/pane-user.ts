// The user of one pane in the power trial. All that they do is noted in the pane's oracle.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { quote } from 'shell-quote'
import { type Pane, randomId } from '../../../src/shared/protocol/pane'
import type { Move } from '../agent-driver'
import { ENTER } from '../keys'
import type { Reprise } from '../reprise'
import type { Role } from './cast'
import { damageTranscripts } from './damage'
import { type Claim, Oracle, type Verdict } from './oracle'
import { until } from './until'
import type { ExpectedTurn, Witness } from './witness'

export const TOOL_MS = 500
/** A dialog ignores keys for its first moments, so they are pressed again this often. */
const KEYS_EVERY_MS = 300

/** Hermes's words when a summary would save nothing. */
const COMPACTION_DECLINED = 'No changes from compression'

/** A turn whose prompt is on its way. The model answers once it is released. */
export interface OpenTurn extends ExpectedTurn {
  release(): void
}

/** A clear, compaction or rewind that lacks only its last key, so that all panes can give it at once. */
export interface Command {
  give(): Promise<void>
  untilDone(): Promise<unknown>
}

export class PaneUser {
  readonly id = randomId('p')
  readonly oracle: Oracle
  private readonly prefix: string
  private turns = 0

  constructor(
    readonly role: Role,
    number: number,
    private readonly reprise: Reprise,
    private readonly witness: Witness,
  ) {
    this.prefix = `p${number}t`
    this.oracle = new Oracle(this.prefix)
  }

  async open(): Promise<void> {
    const { id, role, reprise } = this
    await reprise.call('hooks.install', { agent: role.agent })
    await reprise.open(undefined, { id, agent: role.agent })
  }

  /** @returns the pane, once its agent takes prompts or its restore has failed */
  untilSettled(): Promise<Pane> {
    const { readyText, busyText } = this.role.driver
    return until(`${this.role.name} to take a prompt`, async () => {
      const pane = await this.reprise.pane(this.id)
      if (['blocked', 'mismatch'].includes(pane.restore.state)) return pane
      if (pane.status !== 'idle' || pane.restore.state === 'pending') return null
      if (pane.restore.state === 'launched' && !pane.restore.confirmsOnPrompt) return null
      const isBusy = busyText && (await this.screen(2)).includes(busyText)
      return !isBusy && (await this.screen(40)).includes(readyText) ? pane : null
    })
  }

  /** Takes a turn, to see what reaches the model. @param report gets the verdict on the restore */
  async prove(report: (verdict: Verdict) => void): Promise<void> {
    const { id, oracle, reprise } = this
    const claim = await this.claim()
    if (['blocked', 'mismatch'].includes(claim.restore.state)) {
      report(oracle.judge(claim, []))
      await reprise.call('pane.startFresh', { pane: id })
    }
    const turn = await this.begin()
    await this.untilAsked(turn)
    if (oracle.awaitsVerdict) {
      if (claim.restore.state === 'launched') {
        claim.restore = await until('the restore to be confirmed', async () => {
          const { restore } = await reprise.pane(id)
          return restore.state === 'launched' ? null : restore
        })
      }
      report(oracle.judge(claim, turn.earlierWords))
      if (claim.restore.state === 'partial') await reprise.call('pane.dismiss', { pane: id })
    }
    await this.finish(turn)
  }

  /** @param marker with it, the model first calls a tool that makes this file */
  async begin(marker?: string): Promise<OpenTurn> {
    const word = `${this.prefix}${++this.turns}w`
    const { shell } = this.role.driver
    const command = `${quote(['touch', marker ?? ''])}; sleep ${TOOL_MS / 1000}`
    let release = (): void => {}
    const turn: OpenTurn = {
      word,
      toolCall: marker && { name: shell.tool, arguments: JSON.stringify(shell.input(command)) },
      gate: new Promise<void>((resolve) => {
        release = resolve
      }),
      release: () => release(),
      onAnswer: () => this.oracle.answered(word, Date.now()),
    }
    this.witness.expect(turn)
    await this.submit(`remember ${word}`)
    return turn
  }

  async untilAsked(turn: OpenTurn): Promise<void> {
    await until(`${this.role.name} to send ${turn.word}`, () => turn.earlierWords, 10)
  }

  async finish(turn: OpenTurn): Promise<void> {
    turn.release()
    const answer = `noted ${turn.word}`
    await until(`${this.role.name} to show "${answer}"`, async () =>
      (await this.screen(60)).includes(answer),
    )
    await this.untilSettled()
  }

  async takeTurn(): Promise<void> {
    await this.finish(await this.begin())
  }

  /** Starts a turn with a tool call, and waits until the user is asked about it, or it runs. */
  async reachTool(marker: string): Promise<void> {
    const { approval } = this.role.driver.shell
    const turn = await this.begin(marker)
    turn.release()
    await until(`${this.role.name} to call its tool`, async () =>
      approval ? (await this.screen(40)).includes(approval.text) : existsSync(marker),
    )
  }

  async approveTool(marker: string): Promise<void> {
    let pressedAt = 0
    await until(`the tool of ${this.role.name} to run`, async () => {
      if (existsSync(marker)) return true
      if (Date.now() - pressedAt < KEYS_EVERY_MS) return false
      pressedAt = Date.now()
      await this.reprise.type(this.id, this.role.driver.shell.approval.keys)
    })
  }

  async prepareClear(): Promise<Command> {
    const { command, question } = this.role.driver.startOver
    const [before, lastWord] = [await this.reprise.pane(this.id), this.oracle.words.at(-1)]
    if (question) await this.perform([{ command }, { until: question.text }])
    return {
      give: async () => {
        await this.perform([question ? { keys: question.keys } : { command }])
        this.oracle.takeBack('clear')
      },
      untilDone: () =>
        until(`${this.role.name} to start over`, async () => {
          const { sessionId } = await this.reprise.pane(this.id)
          return sessionId !== before.sessionId || !(await this.screen(36)).includes(lastWord)
        }),
    }
  }

  async prepareCompaction(): Promise<Command> {
    const { oracle, role, witness } = this
    const unsummarised = (): number =>
      oracle.words.filter((word) => !witness.summarised.has(word)).length
    while (unsummarised() < (role.driver.turnsToCompact ?? 1)) await this.takeTurn()
    const before = unsummarised()
    const hasDeclined = async () => (await this.screen(8)).includes(COMPACTION_DECLINED)
    const isUnderWay = async () => unsummarised() < before || (await hasDeclined())
    const { give, untilDone } = await this.prepare(role.driver.compact, () =>
      until(`${role.name} to ask for a summary`, isUnderWay, 10),
    )
    return { give, untilDone: async () => (await hasDeclined()) || untilDone() }
  }

  async prepareRewind(): Promise<Command> {
    await delay(this.role.deafAfterTurnMs)
    const moves = this.role.driver.rewind?.(`remember ${this.oracle.words.at(-1)}`)
    if (!moves) throw new Error(`${this.role.name} has no rewind.`)
    // A rewind that the agent never saves leaves the turn in the conversation that a resume opens.
    const isSaved = this.role.driver.savesRewind !== 'never'
    return this.prepare(moves, () => isSaved && this.oracle.takeBack('rewind'))
  }

  /** Call it while the machine is off. */
  damageLastTurn(how: 'cut' | 'zeros'): void {
    const { transcriptFolder } = this.role.driver
    if (!transcriptFolder) return
    const store = join(this.reprise.machine.home, transcriptFolder)
    damageTranscripts(store, this.oracle.words.at(-1), how)
  }

  /** Makes the moves before the last Enter. */
  private async prepare(moves: Move[], afterEnter: () => unknown): Promise<Command> {
    const last = moves.findLastIndex(
      (move) => 'command' in move || ('keys' in move && move.keys === ENTER),
    )
    await this.perform(moves.slice(0, last))
    return {
      give: async () => {
        await this.perform([moves[last]])
        await afterEnter()
      },
      untilDone: () => this.perform(moves.slice(last + 1)),
    }
  }

  private async perform(moves: Move[]): Promise<void> {
    const shows = async (text: string | RegExp): Promise<boolean> => {
      const screen = await this.screen(40)
      return typeof text === 'string' ? screen.includes(text) : text.test(screen)
    }
    for (const move of moves) {
      if ('command' in move) await this.submit(move.command)
      else if ('keys' in move) await this.reprise.type(this.id, move.keys)
      else if ('until' in move) await until(`"${move.until}"`, () => shows(move.until))
      else await until(`"${move.untilGone}" to go`, async () => !(await shows(move.untilGone)))
    }
  }

  private async claim(): Promise<Claim> {
    const { restore, sessionId } = await this.untilSettled()
    return {
      restore,
      sessionId,
      ledger: await this.reprise.call('pane.turns', { pane: this.id }),
    }
  }

  private async submit(line: string): Promise<void> {
    await until(`${this.role.name} to start`, async () => {
      const { restore } = await this.untilSettled()
      return restore.state !== 'blocked'
    })
    await this.role.submit(this.reprise, this.id, line)
  }

  private screen(lines: number): Promise<string> {
    return this.reprise.call('pane.read', { pane: this.id, lines })
  }
}
