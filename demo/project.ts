// The small shop that the agents work on. Its discount has a bug, which one of its tests shows.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { writeFile } from '../e2e/support/files'

export interface LineEdit {
  file: string
  before: string
  after: string
}

export const DISCOUNT_FIX: LineEdit = {
  file: 'src/discount.js',
  before: '  return cents - percent',
  after: '  return Math.round(cents * (1 - percent / 100))',
}

const PACKAGE = { name: 'shop', private: true, type: 'module', scripts: { test: 'node --test' } }

const TEST_IMPORTS = `import assert from 'node:assert/strict'
import { test } from 'node:test'`

const COMMITS: { subject: string; files: Record<string, string> }[] = [
  {
    subject: 'Start the shop',
    files: {
      'README.md': '# Shop\n\nA cart, discount codes and receipts. Prices are in cents.\n',
      'package.json': `${JSON.stringify(PACKAGE, null, 2)}\n`,
    },
  },
  {
    subject: 'Add up a cart',
    files: {
      'src/cart.js': `export function total(items) {
  return items.reduce((sum, { cents, quantity }) => sum + cents * quantity, 0)
}
`,
      'test/cart.test.js': `${TEST_IMPORTS}
import { total } from '../src/cart.js'

test('a total counts each quantity', () => {
  assert.equal(total([{ name: 'Tea', cents: 450, quantity: 2 }]), 900)
})
`,
    },
  },
  {
    subject: 'Accept discount codes',
    files: {
      [DISCOUNT_FIX.file]: `const PERCENT_OFF = { WELCOME: 10, SPRING: 25 }

export function discounted(cents, code) {
  const percent = PERCENT_OFF[code] ?? 0
${DISCOUNT_FIX.before}
}
`,
      'test/discount.test.js': `${TEST_IMPORTS}
import { discounted } from '../src/discount.js'

test('WELCOME takes a tenth off', () => {
  assert.equal(discounted(2000, 'WELCOME'), 1800)
})
`,
    },
  },
  {
    subject: 'Print receipts',
    files: {
      'src/receipt.js': `import { total } from './cart.js'
import { discounted } from './discount.js'

export function receipt(items, code) {
  const lines = items.map(({ name, quantity }) => quantity + ' x ' + name)
  return [...lines, 'Total: $' + discounted(total(items), code) / 100].join('\\n')
}
`,
    },
  },
]

export function makeProject(folder: string, env: Record<string, string>): void {
  const git = (...args: string[]): void => {
    execFileSync('git', args, { cwd: env.HOME, env, stdio: 'pipe' })
  }
  git('config', '--global', 'user.name', 'Reprise demo')
  git('config', '--global', 'user.email', 'demo@example.com')
  git('init', '--initial-branch=main', folder)
  for (const { subject, files } of COMMITS) {
    for (const [name, content] of Object.entries(files)) writeFile(join(folder, name), content)
    git('-C', folder, 'add', '.')
    git('-C', folder, 'commit', '--message', subject)
  }
}
