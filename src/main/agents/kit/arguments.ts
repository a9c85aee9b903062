// Reads an agent's arguments the way its own parser would, from a table of its flags.
export type Arity =
  | 'none'
  | 'one'
  /** The next word, unless that is a flag. */
  | 'optional'
  /** One word, and all that follow it up to the next flag. */
  | 'many'
  /** Unquoted words that make one name, up to the next flag or subcommand. */
  | 'phrase'

export type Role =
  /** A setting: it is replayed on resume. */
  | 'keep'
  /** Carries a prompt, picks a session or creates something: it is for one launch only. */
  | 'drop'
  /** Makes the command something other than a conversation in this terminal. */
  | 'other'

/** Each entry lists one flag's spellings, main one first: `"--model -m"`. */
export type FlagTable = Record<Role, Partial<Record<Arity, string[]>>>

/** Flags that name a path, by main spelling. What the agent creates, such as a log, is left out. */
export interface PathFlags {
  /** Without the path the agent exits, or runs with looser rules. */
  needed?: string[]
  /** The agent starts without the path, and does without what was in it. */
  optional?: string[]
  /** Of those above, the flags that take several paths with commas between. */
  commaLists?: string[]
  /** Of those above, the flags whose value is a path only after an `@`. */
  afterAt?: string[]
  /** Of those above, the flag that changes the working folder. */
  changesFolder?: string
}

export interface Grammar {
  flags: FlagTable
  subcommands: string[]
  /** Whether a bare word can be a prompt. If not, a word after an unknown flag is the flag's value. */
  takesPrompt: boolean
  /** Whether `--mod` stands for `--model`, as in Python's argparse. */
  abbreviations: boolean
  paths?: PathFlags
}

export interface Flag {
  /** The main spelling, or the one that was typed if the table lacks it. */
  name: string
  /** `unclear` is an unknown flag that cannot be told apart from a prompt or another flag. */
  role: Role | 'unclear'
  values: string[]
  /** The words that repeat this flag alone. */
  words: string[]
}

export interface ParsedArguments {
  flags: Flag[]
  subcommand: string | null
  /** The other bare words: a prompt, an id, a subcommand's own subcommand. */
  operands: string[]
}

interface FlagSpec {
  name: string
  role: Role
  arity: Arity
}

function indexFlags(table: FlagTable): Map<string, FlagSpec> {
  const specs = new Map<string, FlagSpec>()
  for (const role of Object.keys(table) as Role[]) {
    for (const [arity, entries] of Object.entries(table[role]) as [Arity, string[]][]) {
      for (const entry of entries) {
        const spellings = entry.split(' ')
        const spec = { name: spellings[0] ?? entry, role, arity }
        for (const spelling of spellings) specs.set(spelling, spec)
      }
    }
  }
  return specs
}

/** No flag's name has a space in it, so "- fix this" and "--- a/file" are prose. */
function isFlag(word: string): boolean {
  return /^--?[^\s=-]/.test(word) && !/^--[^=]*\s/.test(word)
}

export class ArgumentParser {
  private readonly specs: Map<string, FlagSpec>

  constructor(readonly grammar: Grammar) {
    this.specs = indexFlags(grammar.flags)
  }

  parse(args: string[]): ParsedArguments {
    const parsed: ParsedArguments = { flags: [], subcommand: null, operands: [] }
    const rest = [...args]
    for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
      if (word === '--') parsed.operands.push(...rest.splice(0))
      else if (!isFlag(word)) this.addBareWord(parsed, word)
      else if (word.startsWith('--')) parsed.flags.push(this.readLong(word, rest))
      else parsed.flags.push(...this.readCluster(word, rest))
    }
    return parsed
  }

  knows(name: string): boolean {
    return this.specs.has(name)
  }

  private addBareWord(parsed: ParsedArguments, word: string): void {
    const isFirst = parsed.subcommand === null && parsed.operands.length === 0
    if (isFirst && this.grammar.subcommands.includes(word)) parsed.subcommand = word
    else parsed.operands.push(word)
  }

  private findLong(spelling: string): FlagSpec | undefined {
    const exact = this.specs.get(spelling)
    if (exact || !this.grammar.abbreviations) return exact
    const matches = [...this.specs].filter(([known]) => known.startsWith(spelling))
    // An ambiguous abbreviation can only have meant a subcommand's flag, so it is not replayed.
    return (matches.find(([, spec]) => spec.role !== 'keep') ?? matches[0])?.[1]
  }

  private readLong(word: string, rest: string[]): Flag {
    const equals = word.indexOf('=')
    const spelling = equals < 0 ? word : word.slice(0, equals)
    const spec = this.findLong(spelling)
    if (equals < 0) return spec ? this.readValues(spec, word, rest) : this.readUnknown(word, rest)
    const values = [word.slice(equals + 1)]
    return { name: spec?.name ?? spelling, role: spec?.role ?? 'keep', values, words: [word] }
  }

  /** `-cw` is two flags, and `-cmfast` is `-c -m fast`. */
  private readCluster(word: string, rest: string[]): Flag[] {
    const spelling = word.slice(0, 2)
    const attached = word.slice(2)
    const spec = this.specs.get(spelling)
    if (attached === '') {
      return [spec ? this.readValues(spec, word, rest) : this.readUnknown(word, rest)]
    }
    if (!spec || (spec.arity === 'none' && !isFlag(`-${attached}`))) {
      return [{ name: spelling, role: 'unclear', values: [], words: [word] }]
    }
    const { name, role, arity } = spec
    if (arity !== 'none')
      return [{ name, role, values: [attached.replace(/^=/, '')], words: [word] }]
    const others = attached.startsWith('-') ? [] : this.readCluster(`-${attached}`, rest)
    return [{ name, role, values: [], words: [spelling] }, ...others]
  }

  private readValues({ name, role, arity }: FlagSpec, spelling: string, rest: string[]): Flag {
    const isRequired = arity === 'one' || arity === 'many'
    const values = isRequired ? rest.splice(0, 1) : []
    // A flag that is replayed without its value would take the resume flag as the value.
    if (isRequired && values.length === 0) return { name, role: 'drop', values, words: [spelling] }
    if (arity === 'optional') values.push(...rest.splice(0, Math.min(1, countBare(rest))))
    if (arity === 'many') values.push(...rest.splice(0, countBare(rest)))
    if (arity === 'phrase')
      values.push(...rest.splice(0, countBare(rest, this.grammar.subcommands)))
    return { name, role, values, words: [spelling, ...values] }
  }

  private readUnknown(word: string, rest: string[]): Flag {
    const values = rest.splice(0, countBare(rest, this.grammar.subcommands))
    const role = values.length > 0 && this.grammar.takesPrompt ? 'unclear' : 'keep'
    return { name: word, role, values, words: [word, ...values] }
  }
}

/** How many words come before the next flag, `--` or one of `stopWords`. */
function countBare(words: string[], stopWords: string[] = []): number {
  const end = words.findIndex((word) => word === '--' || isFlag(word) || stopWords.includes(word))
  return end < 0 ? words.length : end
}

/** The last of the flags with one of these main spellings, since the last one wins. */
export function findFlag({ flags }: ParsedArguments, ...names: string[]): Flag | undefined {
  return flags.findLast((flag) => names.includes(flag.name))
}

export function hasOtherFlag({ flags }: ParsedArguments): boolean {
  return flags.some((flag) => flag.role === 'other')
}

export interface Settings {
  /** Flags with their values, and never a bare word. */
  args: string[]
  dropped?: string[]
}

/** What a resume replays of a launch. */
export function settingsOf(
  { flags }: ParsedArguments,
  isLeftOut: (flag: Flag) => boolean,
): Settings {
  const kept = flags.filter((flag) => flag.role === 'keep' && !isLeftOut(flag))
  const dropped = flags.filter((flag) => flag.role === 'unclear').map((flag) => flag.name)
  return { args: kept.flatMap((flag) => flag.words), ...(dropped.length > 0 && { dropped }) }
}
