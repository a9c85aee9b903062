// Properties of every agent's resume command, over launches generated from its own flag table.
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import type { SessionRef } from './descriptor'
import type { Grammar, Role } from './kit/arguments'
import { AGENTS } from './registry'
import { resumeRequest } from './test-support'

const RUNS = { seed: 20_261_225, numRuns: 1000 }
const UUID = '1ca70f09-87eb-446a-9195-19fdc4b6aa53'
/** In prompts, and in the values of flags that are for one launch only. */
const STALE = 'STALE'

interface Subject {
  grammar: Grammar
  session: SessionRef
  openings: string[][]
  resumeWords: string[]
}

const GRAMMARS = import.meta.glob<Grammar>('./*/arguments.ts', { eager: true, import: 'grammar' })
/** For agents whose ids are not UUIDs. */
const SAMPLE_IDS = import.meta.glob<string>('./*/fixtures/session-id.txt', {
  eager: true,
  query: '?raw',
  import: 'default',
})

const SPECIAL: Record<string, Omit<Subject, 'grammar'>> = {
  hermes: {
    session: { id: '20261225_055828_a9ec38', store: '/home/user/.hermes' },
    openings: [[], ['chat']],
    resumeWords: ['--resume', '-r', '--continue', '-c'],
  },
  claude: {
    session: { id: UUID, store: '/home/user/.claude' },
    openings: [[], [`${STALE} prompt`]],
    resumeWords: ['--resume', '-r', '--continue', '-c', '--session-id', '--fork-session'],
  },
  codex: {
    session: { id: UUID, store: '/home/user/.codex' },
    openings: [[], [STALE], ['resume', STALE], ['fork', STALE, `${STALE} prompt`]],
    resumeWords: ['resume', 'fork', '--last'],
  },
}

interface Piece {
  words: string[]
  isKept: boolean
}

function flagPieces({ flags }: Grammar, role: Role): Piece[] {
  const value = role === 'keep' ? 'some value' : STALE
  return Object.entries(flags[role]).flatMap(([arity, entries]) =>
    entries
      .flatMap((entry) => entry.split(' '))
      .flatMap((flag): string[][] => {
        if (arity === 'none') return [[flag]]
        const forms = [[flag, value], [flag.startsWith('--') ? `${flag}=${value}` : flag + value]]
        if (arity === 'optional' || arity === 'phrase') forms.push([flag])
        if (arity === 'many' || arity === 'phrase') forms.push([flag, value, value])
        return forms
      })
      // Codex's folder gives way to a worktree, which has its own test.
      .map((words) => ({ words, isKept: role === 'keep' && !/^(-C|--cd)/.test(words[0] ?? '') })),
  )
}

function launches({ grammar, openings }: Subject): fc.Arbitrary<Piece[]> {
  const prompts = [
    ['--later-flag', STALE],
    ['--later-flag=x', STALE],
    ['--later-flag=x', `- ${STALE} list`],
  ]
  const piece = fc.oneof(
    fc.constantFrom(...flagPieces(grammar, 'keep')),
    fc.constantFrom(...flagPieces(grammar, 'drop')),
    fc.constantFrom<Piece>(
      { words: ['--later-switch'], isKept: true },
      { words: ['--later-flag=x'], isKept: true },
      ...(grammar.takesPrompt
        ? prompts.map((words) => ({ words, isKept: false }))
        : [{ words: ['--later-flag', 'x'], isKept: true }]),
    ),
  )
  const endings = grammar.takesPrompt ? [[], ['--', `--${STALE}`, '--resume']] : [[]]
  return fc
    .tuple(fc.constantFrom(...openings), fc.array(piece), fc.constantFrom(...endings))
    .map(([opening, middle, ending]) => [
      { words: opening, isKept: false },
      ...middle,
      { words: ending, isKept: false },
    ])
}

function subjectOf(id: string): Subject {
  const grammar = GRAMMARS[`./${id}/arguments.ts`]
  const session = { id: SAMPLE_IDS[`./${id}/fixtures/session-id.txt`]?.trim() ?? UUID, store: null }
  const openings = grammar?.takesPrompt ? [[], [`${STALE} prompt`]] : [[]]
  const resumeWords = AGENTS[id]
    .resume(resumeRequest('', session))
    .args.filter((word) => word.includes(session.id))
  return { grammar, session, openings, resumeWords, ...SPECIAL[id] }
}

describe.each(Object.keys(AGENTS).filter((id) => !AGENTS[id].notResumable))('%s', (id) => {
  const agent = AGENTS[id]
  const subject = subjectOf(id)
  const argsOf = (pieces: Piece[]): string[] => pieces.flatMap((piece) => piece.words)
  const rewrite = (args: string[], session: SessionRef | null, keepBypass = true): string[] =>
    agent.resume(resumeRequest('', session, { args, keepBypass })).args
  const check = (holds: (pieces: Piece[], keepBypass: boolean) => void): void =>
    fc.assert(fc.property(launches(subject), fc.boolean(), holds), RUNS)

  test('rewriting a resume command changes nothing', () => {
    check((pieces, keepBypass) => {
      const once = rewrite(argsOf(pieces), subject.session, keepBypass)
      expect(rewrite(once, subject.session, keepBypass)).toEqual(once)
    })
  })

  test('there is exactly one resume argument, and it names the session', () => {
    check((pieces, keepBypass) => {
      const args = rewrite(argsOf(pieces), subject.session, keepBypass)
      expect(args.filter((word) => subject.resumeWords.includes(word))).toHaveLength(1)
      expect(agent.requestedSession(args)).toBe(subject.session.id)
      expect(agent.classify(args)).toBe('conversation')
    })
  })

  test('no prompt or earlier session survives', () => {
    check((pieces) => {
      expect(rewrite(argsOf(pieces), subject.session).join(' ')).not.toContain(STALE)
    })
  })

  test('a new conversation has no resume argument and no prompt', () => {
    check((pieces) => {
      // Hermes's profile is replayed when no session names a store.
      const args = rewrite(argsOf(pieces), null).join(' ').replace(`-p ${STALE}`, '').split(' ')
      expect(args.filter((word) => subject.resumeWords.includes(word))).toEqual([])
      expect(args.join(' ')).not.toContain(STALE)
    })
  })

  test('settings are kept as they were typed, in their order', () => {
    check((pieces) => {
      let rest = `\0${rewrite(argsOf(pieces), subject.session).join('\0')}\0`
      for (const { words } of pieces.filter((piece) => piece.isKept)) {
        const wanted = `\0${words.join('\0')}\0`
        expect(rest).toContain(wanted)
        rest = rest.slice(rest.indexOf(wanted) + wanted.length - 1)
      }
    })
  })

  test('permission prompts are not skipped once that is withdrawn', () => {
    check((pieces) => {
      expect(agent.bypassFlag(rewrite(argsOf(pieces), subject.session, false))).toBeNull()
    })
  })

  test('any words at all give a command that resumes the session', () => {
    const known = [...flagPieces(subject.grammar, 'keep'), ...flagPieces(subject.grammar, 'drop')]
    const word = fc.oneof(
      fc.constantFrom('--', '-', '', ...argsOf(known), ...subject.openings.flat()),
      fc.stringMatching(/^-{0,3}[a-zC= -]{0,4}$/),
    )
    const resumes = (args: string[]): void => {
      const once = rewrite(args, subject.session)
      expect(agent.requestedSession(once)).toBe(subject.session.id)
      expect(rewrite(once, subject.session)).toEqual(once)
    }
    fc.assert(fc.property(fc.array(word), resumes), { ...RUNS, numRuns: 5000 })
  })
})
