// What yargs allows beyond other parsers.
import { ArgumentParser, type Flag, type Grammar, type ParsedArguments } from './arguments'

const dashed = (name: string): string =>
  name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)

export class YargsParser extends ArgumentParser {
  /** The main spelling of each flag that is a switch, by all of its spellings. */
  private readonly switches = new Map<string, string>()

  constructor(grammar: Grammar) {
    super(grammar)
    for (const entry of grammar.flags.keep.none ?? []) {
      const spellings = entry.split(' ')
      for (const spelling of spellings) this.switches.set(spelling, spellings[0] ?? entry)
    }
  }

  /** `--approvalMode` is `--approval-mode`, and the `false` in `--yolo false` is no prompt. */
  override parse(args: string[]): ParsedArguments {
    const words: string[] = []
    const rest = [...args]
    for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
      const spelled = word.replace(/^--[a-z]\w*(?==|$)/, (name) =>
        this.knows(dashed(name)) ? dashed(name) : name,
      )
      const name = this.switches.get(spelled)
      if (word === '--') words.push(word, ...rest.splice(0))
      else if (name && /^(true|false)$/.test(rest[0] ?? '')) words.push(`${name}=${rest.shift()}`)
      else words.push(spelled)
    }
    return super.parse(words)
  }
}

export function isOn(flag: Flag | undefined): boolean {
  return flag !== undefined && (flag.values[0] ?? 'true') === 'true'
}
