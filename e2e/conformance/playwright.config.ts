import { defineConfig } from '@playwright/test'
import usual from '../../playwright.config'

export default defineConfig({
  ...usual,
  testDir: '.',
  testMatch: '*.conformance.ts',
  outputDir: '../../test-results',
  reporter: [['list'], ['./support-table.ts']],
})
