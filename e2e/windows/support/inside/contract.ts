// Runs on Windows: the check of the platform contract that the argument names.
import { contractChecks } from '../../../../src/main/platform/contract/suite'
import { windows } from '../../../../src/main/platform/windows/windows'

const check = new Map(contractChecks(windows)).get(process.argv[2] ?? '')
if (!check) throw new Error('There is no such check.')
// The process has to end by itself, which shows that the check left nothing open.
void check().then(() => console.log('Passed.'))
