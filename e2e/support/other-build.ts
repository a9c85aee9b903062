import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'
import { checkout } from './reprise'

export interface OtherBuild {
  version: string
  /** An agent to leave out of the source. */
  without?: string
  /** The build appends each call that it receives to this file. */
  callLog?: string
  /** Faults to build in: for each source file, what to find and what to put in its place. */
  faults?: Record<string, [RegExp, string]>
}

function replaced(source: string, pattern: RegExp, replacement: string): string {
  if (!pattern.test(source)) throw new Error(`The source no longer matches ${pattern}.`)
  return source.replace(pattern, replacement)
}

/** Builds a real host bundle into `folder`, as an older or newer release would be. */
export async function buildOtherHost(folder: string, wanted: OtherBuild) {
  const { version, without, callLog, faults = {} } = wanted
  const edits: Record<string, (source: string) => string> = {}
  if (without) {
    edits['src/shared/protocol/agents.ts'] = (source) =>
      replaced(source, new RegExp(`^  '${without}',\\n|^  ${without}: .*\\n`, 'gm'), '')
    edits['src/main/agents/registry.ts'] = (source) =>
      replaced(source, new RegExp(`^import \\{ ${without} .*\\n|^  ${without},`, 'gm'), '')
  }
  if (callLog) {
    const note = `require('node:fs').appendFileSync(${JSON.stringify(callLog)}, JSON.stringify([method, params]) + '\\n')`
    edits['src/main/server/connection.ts'] = (source) =>
      replaced(source, /^function invoke\(.*\{$/m, `$&\n${note}`)
  }
  for (const [file, fault] of Object.entries(faults))
    edits[file] = (source) => replaced(source, ...fault)
  cpSync(join(checkout, 'out/host'), folder, { recursive: true })
  writeFileSync(join(folder, 'bundle.json'), JSON.stringify({ version }))
  await build({
    absWorkingDir: checkout,
    entryPoints: ['src/main/cli/main.ts'],
    outfile: join(folder, 'reprise.cjs'),
    bundle: true,
    platform: 'node',
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    external: ['node-pty', 'better-sqlite3', 'koffi'],
    define: { 'process.env.REPRISE_BUILD_VERSION': JSON.stringify(version) },
    plugins: [
      {
        name: 'other-build',
        setup: (bundler) =>
          bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
            const edit = edits[path.slice(checkout.length)]
            return edit && { contents: edit(readFileSync(path, 'utf8')), loader: 'ts' }
          }),
      },
    ],
  })
  return join(folder, 'reprise.cjs')
}
