@echo off
rem The `reprise` command of a packaged app. Put this folder on PATH.
setlocal DisableDelayedExpansion
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\Reprise.exe" "%~dp0..\resources\app\out\host\reprise.cjs" %*
