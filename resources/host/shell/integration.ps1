# For Windows PowerShell 5.1 and PowerShell 7, after the user's profile. It puts a function before
# each agent, and tells Reprise the folder and the exit status. Keep this file to ASCII.
$global:__reprise = @{ Stamp = ''; Path = ''; HasAgentRun = $false }

# A function's $args have lost "--", and have "a,b" and "-a:b" in pieces. A program's do not.
function global:__reprise_words($invocation, [object[]]$given) {
  $line = [string]$invocation.Line
  $line = $line.Substring([Math]::Min($line.Length, [Math]::Max(0, $invocation.OffsetInLine - 1)))
  $parsed = [Management.Automation.Language.Parser]::ParseInput($line, [ref]$null, [ref]$null)
  $command = $parsed.Find({ $args[0] -is [Management.Automation.Language.CommandAst] }, $false)
  $words = [Collections.Generic.List[object]]::new()
  $next = 0
  $hasDashes = $false
  $elements = if ($command) { $command.CommandElements | Select-Object -Skip 1 }
  foreach ($element in $elements) {
    $kind = $element.GetType().Name
    if ($element.Extent.Text -eq '--' -and -not $hasDashes) {
      $hasDashes = $true
      $words.Add('--')
    } elseif ($next -ge $given.Count -or ($kind -eq 'VariableExpressionAst' -and $element.Splatted)) {
      break
    } elseif ($kind -eq 'CommandParameterAst' -and $element.Argument -and -not $hasDashes) {
      $words.Add([string]$given[$next] + ($given[$next + 1] -join ','))
      $next += 2
    } elseif ($kind -eq 'ArrayLiteralAst') {
      $words.Add($given[$next++] -join ',')
    } elseif ($kind -eq 'ConstantExpressionAst') {
      $words.Add($element.Extent.Text)
      $next++
    } else {
      $words.Add($given[$next++])
    }
  }
  while ($next -lt $given.Count) { $words.Add($given[$next++]) }
  $words | ForEach-Object { $_ } | Where-Object { $null -ne $_ } | ForEach-Object { [string]$_ }
}

# Sets variables, and returns what they were. An empty value removes one.
function global:__reprise_set([hashtable]$variables) {
  $before = @{}
  foreach ($name in $variables.Keys) {
    $before[$name] = [Environment]::GetEnvironmentVariable($name)
    $value = if ($variables[$name]) { $variables[$name] } else { [NullString]::Value }
    [Environment]::SetEnvironmentVariable($name, $value)
  }
  $before
}

# Registers the agent. It returns nothing if the program is to run as it was typed.
function global:__reprise_ask([string[]]$typed) {
  $before = @{}
  try {
    $before = __reprise_set @{ ELECTRON_RUN_AS_NODE = '1'; REPRISE_TYPED = ConvertTo-Json -Compress -InputObject $typed }
    # The pipe makes PowerShell wait for a windowed runtime.
    $reply = & $env:REPRISE_RUNTIME "$env:REPRISE_INTEGRATION\shim.cjs" powershell | Out-String
    if ($reply.Trim()) { ConvertFrom-Json $reply }
  } catch {
  } finally {
    $null = __reprise_set $before
  }
}

$__reprise.Agent = {
  $name = $MyInvocation.MyCommand.Name
  $program = Get-Command $name -CommandType Application, ExternalScript -ErrorAction Stop | Select-Object -First 1
  $words = @(__reprise_words $MyInvocation $args)
  $isAlone = $MyInvocation.PipelineLength -eq 1 -and $words -notcontains '--%'
  $reply = if ($isAlone) { __reprise_ask (@($program.Path, $name) + $words) }
  $variables = @{}
  if ($reply) { $reply.variables.PSObject.Properties | ForEach-Object { $variables[$_.Name] = $_.Value } }
  $env:REPRISE_STATUS = $null
  $before = __reprise_set $variables
  try {
    if ($reply) {
      # After --% the line goes to the program as it is, with its quotes. From 7.3, PowerShell would
      # otherwise split it at every space. The setting lasts only for this function.
      $PSNativeCommandArgumentPassing = 'Legacy'
      & $reply.file --% %REPRISE_RUN%
    } elseif ($MyInvocation.ExpectingInput) {
      $input | & $program @words
    } else {
      & $program @words
    }
    $env:REPRISE_STATUS = Get-Variable LASTEXITCODE -Scope Global -ValueOnly -ErrorAction Ignore
    $__reprise.HasAgentRun = $true
  } finally {
    $null = __reprise_set $before
  }
}

# Only agents that exist get a function, and a function of the user's own keeps its name.
function global:__reprise_wrap_agents {
  $folders = @("$env:PATH".Split(';') | Where-Object { [IO.Directory]::Exists($_) })
  $stamp = "$folders $($folders | ForEach-Object { [IO.Directory]::GetLastWriteTimeUtc($_).Ticks })"
  if ($stamp -eq $__reprise.Stamp) { return }
  $__reprise.Stamp = $stamp
  foreach ($agent in $env:REPRISE_AGENTS.Split(' ')) {
    foreach ($file in "$agent.exe", "$agent.cmd") {
      $exists = $false
      foreach ($folder in $folders) { $exists = $exists -or [IO.File]::Exists("$folder\$file") }
      if (-not $exists) { continue }
      foreach ($name in $agent, $file) {
        if (-not (Test-Path "function:$name")) { Set-Item "function:global:$name" $__reprise.Agent }
      }
    }
  }
}

function global:__reprise_report {
  $status = Get-Variable LASTEXITCODE -Scope Global -ValueOnly -ErrorAction Ignore
  # The user's prompt may have run a program since.
  if ($__reprise.HasAgentRun) { $status = $env:REPRISE_STATUS }
  $__reprise.HasAgentRun = $false
  $folder = $ExecutionContext.SessionState.Path.CurrentFileSystemLocation.ProviderPath
  # Reprise reads this from the process, for a console that drops the sequences below.
  $env:REPRISE_FOLDER = "$PID;$folder"
  __reprise_wrap_agents
  $opening = "$([char]27)]7777;$env:REPRISE_PANE"
  if ($env:PATH -cne $__reprise.Path) {
    $__reprise.Path = $env:PATH
    $Host.UI.Write("$opening;path;$($env:PATH -replace '\p{Cc}')$([char]7)")
  }
  $Host.UI.Write("$opening;prompt;$([long]$status -band [uint32]::MaxValue);$folder$([char]7)")
}

# The line editor is wrapped where there is one, since tools replace the prompt as they please.
$wrapped = if (Test-Path function:PSConsoleHostReadLine) { 'PSConsoleHostReadLine' } else { 'prompt' }
$__reprise.Wrapped = (Get-Item "function:$wrapped").ScriptBlock
Set-Item "function:global:$wrapped" {
  $hasSucceeded = $?
  try { __reprise_report } catch { }
  # This gives $? back its value, and leaves $Error alone.
  if (-not $hasSucceeded) { Write-Error '' -ErrorAction Ignore }
  & $__reprise.Wrapped
}

# "reprise selftest" keeps what it types out of the user's history.
if ($env:__REPRISE_SELFTEST) {
  & ([scriptblock]::Create([IO.File]::ReadAllText("$env:__REPRISE_SELFTEST\started.ps1")))
}
