@echo off
rem Posts a hook payload (standard input) to Reprise. Paths come in variables, since cmd reads this
rem file in the console's code page. In a batch file, cmd waits even for a windowed runtime.
if not defined REPRISE_LAUNCH exit /b 0
setlocal DisableDelayedExpansion
set ELECTRON_RUN_AS_NODE=1
"%REPRISE_RUNTIME%" "%REPRISE_BUNDLE%\forward.cjs" >NUL 2>&1
exit /b 0
