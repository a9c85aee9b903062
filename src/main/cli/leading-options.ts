/** The options that every verb takes may also come before it. */
export function moveLeadingOptions(args: string[]): string[] {
  let count = 0
  while (/^--(json|host(=.*)?)$/.test(args[count] ?? '')) count += args[count] === '--host' ? 2 : 1
  const rest = args.slice(count)
  const end = rest.includes('--') ? rest.indexOf('--') : rest.length
  return rest.toSpliced(end, 0, ...args.slice(0, count))
}
