// Imports run one way, between folders as well as files, type imports included.

const swc = require('@swc/core')

// dependency-cruiser cannot load TypeScript 7, so it parses with swc, but never asks that for JSX.
const { parseFileSync } = swc
swc.parseFileSync = (file, options) =>
  parseFileSync(file, { ...options, tsx: file.endsWith('.tsx') })

/** In each list, a folder may import only those that come before it. */
const ORDERS = {
  src: ['shared', 'main'],
  'src/main': ['base', 'platform', 'agents', 'machine', 'remote', 'server', 'cli', 'app'],
  'src/main/machine': [
    ...['settings', 'environment', 'store', 'host', 'terminal', 'git', 'files', 'agent-stores'],
    ...[
      'launch',
      'plan',
      'pane',
      'prompts',
      'hooks',
      'watch',
      'restore',
      'history',
      'checkpoints',
      'moves',
      'methods',
    ],
  ],
}

const oneWay = Object.entries(ORDERS).flatMap(([parent, folders]) =>
  folders.slice(0, -1).map((folder, index) => ({
    name: 'import-runs-upwards',
    severity: 'error',
    from: { path: `^${parent}/${folder}/` },
    to: { path: `^${parent}/(${folders.slice(index + 1).join('|')})/` },
  })),
)

module.exports = {
  forbidden: [
    ...oneWay,
    { name: 'files-in-a-circle', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'folders-in-a-circle',
      severity: 'error',
      scope: 'folder',
      from: {},
      to: { circular: true },
    },
    {
      name: 'part-imports-its-assembly',
      severity: 'error',
      from: { path: '^src/main/machine/[^/]+/' },
      to: { path: '^src/main/machine/(local-machine|pane-parts)\\.ts$' },
    },
  ],
  options: {
    includeOnly: '^src/',
    exclude: '\\.test\\.tsx?$|/test-support/|\\.css$',
    parser: 'swc',
    enhancedResolveOptions: { extensions: ['.ts', '.tsx'] },
  },
}
