import { defineConfig } from '@playwright/test'

export default defineConfig({
  testMatch: '*.trial.ts',
  outputDir: '../../test-results',
  timeout: 0,
  expect: { timeout: 300_000 },
  workers: 1,
  reporter: 'list',
})
