@echo off
rem Copied under each agent's name, for cmd: registers the agent, then runs it with hooks attached.
rem Whatever goes wrong, the program still runs. Reprise reads REPRISE_STATUS from the shell.
set "REPRISE_STATUS="
setlocal DisableDelayedExpansion
rem PATH now leads past the shims.
set "PATH=%PATH:\cmd\reprise-shims=\cmd\off\reprise-shims%"
set "REPRISE_RUN=%~n0"
set REPRISE_TYPED= %*
set "REPRISE_REPLY=%REPRISE_INTEGRATION%\cmd\%REPRISE_PANE%-%RANDOM%.cmd"

setlocal
set ELECTRON_RUN_AS_NODE=1
>"%REPRISE_REPLY%" "%REPRISE_RUNTIME%" "%REPRISE_INTEGRATION%\shim.cjs" cmd "%~n0" %*
endlocal
if exist "%REPRISE_REPLY%" call "%%REPRISE_REPLY%%"
del "%REPRISE_REPLY%" 2>NUL

rem A second cmd expands the two, so that the program may be a batch file and the arguments are read
rem only once more. Running another program on the same line keeps Ctrl+C from asking about this job.
"%SystemRoot%\System32\cmd.exe" /d /v:off /c %%REPRISE_RUN%%%%REPRISE_TYPED%% & call :keep_status
endlocal & set "REPRISE_STATUS=%errorlevel%" & exit /b %errorlevel%

:keep_status
"%SystemRoot%\System32\cmd.exe" /d /c exit %errorlevel%
exit /b %errorlevel%
