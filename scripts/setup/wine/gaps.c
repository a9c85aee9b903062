// Fills the gaps in Wine 10.0 that the tests fall into. None of this is in Reprise.
//
// Wine's kernel32.dll is made to import this library in place of kernelbase.dll, whose exports it
// passes on. It therefore starts in every process, before the C runtime does.
#include <windows.h>

#define READ_NO_REMOVE 1
#define READ_NO_WAIT 2
#define KOFFI_STACK_BYTES (1024 * 1024)
#define PAGE_BYTES 4096

static HANDLE open_console(const WCHAR *name) {
  SECURITY_ATTRIBUTES inheritable = {sizeof inheritable, NULL, TRUE};
  return CreateFileW(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                     &inheritable, OPEN_EXISTING, 0, NULL);
}

// A process that is started in a pseudo-console with no standard handles gets the console's on
// Windows, and none under Wine.
static void give_standard_handles(void) {
  if (GetStdHandle(STD_INPUT_HANDLE) || GetStdHandle(STD_OUTPUT_HANDLE)) return;
  HANDLE input = open_console(L"CONIN$");
  if (input == INVALID_HANDLE_VALUE) return;
  SetStdHandle(STD_INPUT_HANDLE, input);
  SetStdHandle(STD_OUTPUT_HANDLE, open_console(L"CONOUT$"));
  SetStdHandle(STD_ERROR_HANDLE, open_console(L"CONOUT$"));
}

// Claude Code reads its keys with ReadConsoleInputExW, which in Wine ends the process.
static BOOL WINAPI read_console_input(HANDLE console, INPUT_RECORD *records, DWORD room,
                                      DWORD *count, USHORT flags) {
  if (flags & (READ_NO_REMOVE | READ_NO_WAIT)) {
    if (!PeekConsoleInputW(console, records, room, count)) return FALSE;
    if (*count ? flags & READ_NO_REMOVE : flags & READ_NO_WAIT) return TRUE;
  }
  return ReadConsoleInputW(console, records, room, count);
}

// Koffi makes its calls from the very top of a stack of its own, and Wine's system calls read a few
// bytes above their arguments. So a block of that stack's size gets one more page.
static void *WINAPI allocate(void *address, SIZE_T size, DWORD kind, DWORD protection) {
  BOOL is_stack = !address && size == KOFFI_STACK_BYTES && kind == (MEM_RESERVE | MEM_COMMIT);
  return VirtualAlloc(address, is_stack ? size + PAGE_BYTES : size, kind, protection);
}

// Node asks for a pipe's first instance, and Windows refuses if the name is taken. Wine would add an
// instance to the other program's pipe.
static HANDLE WINAPI create_pipe(const WCHAR *name, DWORD access, DWORD mode, DWORD instances,
                                 DWORD out_bytes, DWORD in_bytes, DWORD wait,
                                 SECURITY_ATTRIBUTES *security) {
  if (access & FILE_FLAG_FIRST_PIPE_INSTANCE &&
      (WaitNamedPipeW(name, 1) || GetLastError() == ERROR_SEM_TIMEOUT)) {
    SetLastError(ERROR_ACCESS_DENIED);
    return INVALID_HANDLE_VALUE;
  }
  return CreateNamedPipeW(name, access, mode, instances, out_bytes, in_bytes, wait, security);
}

// Overwrites the start of a function of kernel32.dll with a jump to its replacement.
static void replace(const char *name, void *replacement) {
  struct __attribute__((packed)) {
    BYTE load_rax[2];
    void *address;
    BYTE jump_to_rax[2];
  } jump = {{0x48, 0xb8}, replacement, {0xff, 0xe0}};
  void *original = GetProcAddress(GetModuleHandleW(L"kernel32.dll"), name);
  DWORD protection;
  VirtualProtect(original, sizeof jump, PAGE_EXECUTE_READWRITE, &protection);
  *(typeof(jump) *)original = jump;
  VirtualProtect(original, sizeof jump, protection, &protection);
}

BOOL WINAPI start(HINSTANCE library, DWORD reason, void *reserved) {
  if (reason != DLL_PROCESS_ATTACH) return TRUE;
  give_standard_handles();
  replace("ReadConsoleInputExW", read_console_input);
  replace("VirtualAlloc", allocate);
  replace("CreateNamedPipeW", create_pipe);
  return TRUE;
}
