// A whole transcript as Markdown or JSON, a page at a time, since it may not fit in one string.
import type { SessionSummary, TranscriptEntry, TranscriptPage } from '../protocol/history'

export const EXPORT_FORMATS = ['markdown', 'json'] as const
export type ExportFormat = (typeof EXPORT_FORMATS)[number]

/** A fence that nothing in the text can close. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${text}\n${fence}`
}

function markdownOf({ role, text, tool, clipped }: TranscriptEntry, agentName: string): string {
  const rest = clipped ? `\n\n_${clipped} more characters are left out._` : ''
  if (role === 'note') return `${text.replace(/^/gm, '> ')}${rest}`
  if (role === 'tool') return `**${tool ? `Tool: ${tool}` : 'Result'}**\n\n${fenced(text)}${rest}`
  return `## ${role === 'user' ? 'You' : agentName}\n\n${text}${rest}`
}

function markdownHeading(session: SessionSummary, agentName: string): string {
  const facts = [
    `${agentName} session \`${session.id}\` on ${session.host}`,
    session.cwd && `Folder: \`${session.cwd}\``,
    `Last active: ${session.updatedAt}`,
  ]
  const list = facts.flatMap((fact) => (fact ? `- ${fact}\n` : [])).join('')
  return `# ${session.title}\n\n${list}`
}

export async function* exportTranscript(
  { id, agent, host, store, cwd, title, updatedAt, ...rest }: SessionSummary,
  format: ExportFormat,
  agentName: string,
  readPage: (from: number) => Promise<TranscriptPage>,
): AsyncGenerator<string> {
  const heading = { id, agent, host, store, cwd, title, updatedAt }
  const isJson = format === 'json'
  yield isJson
    ? `${JSON.stringify(heading).slice(0, -1)},"messages":[`
    : markdownHeading({ ...heading, ...rest }, agentName)
  let count = 0
  for (let from: number | null = 0; from !== null; ) {
    const page: TranscriptPage = await readPage(from)
    const parts = page.entries.map((entry) => {
      const { position: _position, ...message } = entry
      if (!isJson) return `\n${markdownOf(entry, agentName)}\n`
      return `${count++ > 0 ? ',' : ''}\n${JSON.stringify(message)}`
    })
    yield parts.join('')
    from = page.after !== null && page.after > from ? page.after : null
  }
  if (isJson) yield '\n]}\n'
}
