import { SECRET_MASK } from '../../base/secrets'
import { programName } from '../../platform/programs'

/** Whether the `runAgain` setting lets a restore start this command unasked. */
export function isAllowedToRunAgain(argv: string[], allowed: string[][]): boolean {
  if (argv.some((word) => word.includes(SECRET_MASK))) return false
  return allowed.some((pattern) => {
    const words = pattern.at(-1) === '*' ? pattern.slice(0, -1) : pattern
    const matches = (word: string, index: number): boolean =>
      word === argv[index] || (index === 0 && word === programName(argv[0] ?? ''))
    return words.every(matches) && (words !== pattern || words.length === argv.length)
  })
}
