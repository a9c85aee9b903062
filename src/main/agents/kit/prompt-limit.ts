/** A `promptProblem` for an agent that gives the model a file's name in place of a longer prompt. */
export function promptLimit(name: string, mostBytes: number): (text: string) => string | null {
  const limit = mostBytes.toLocaleString('en')
  return (text) =>
    Buffer.byteLength(text) > mostBytes
      ? `${name} does not give the model all of a prompt past ${limit} bytes. Put the text in a file, and name that.`
      : null
}
