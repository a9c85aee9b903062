import { defineConfig } from '@playwright/test'

export default defineConfig({
  testMatch: '*.pictures.ts',
  outputDir: '../../test-results',
  timeout: 600_000,
  expect: { timeout: 60_000 },
  use: { actionTimeout: 60_000 },
  reporter: 'list',
})
