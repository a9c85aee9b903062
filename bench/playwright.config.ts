import { defineConfig } from '@playwright/test'

// Playwright is here for the end-to-end tests' fixtures. A benchmark never fails for being slow.
export default defineConfig({
  testMatch: '*.bench.ts',
  outputDir: '../test-results',
  timeout: 0,
  expect: { timeout: 120_000 },
  workers: 1,
  reporter: 'list',
})
