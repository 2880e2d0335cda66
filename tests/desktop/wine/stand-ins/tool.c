/* By its arguments: MuMuManager, an adb that opens no socket, or something that Windows does to zhaohe. */
#include "state.h"
#include <fcntl.h>
#include <io.h>
#include <tlhelp32.h>

/* Not the usual port of instance 2, which is 16448. */
#define PORT "16449"

static DWORD pid_of(const char *program) {
    PROCESSENTRY32 entry = {sizeof entry};
    HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    for (BOOL more = Process32First(all, &entry); more; more = Process32Next(all, &entry))
        if (!strcmp(entry.szExeFile, program)) return entry.th32ProcessID;
    return 0;
}

/* Wine's console sends no close event, so this does as Windows does: it runs the handlers on a new
 * thread, and ends the process when they return. Its exit code is then that of an interruption. */
static int close_console(void) {
    HANDLE process = OpenProcess(PROCESS_ALL_ACCESS, FALSE, pid_of("zhaohe.exe"));
    void *run_handlers = GetProcAddress(GetModuleHandleA("kernelbase.dll"), "CtrlRoutine");
    HANDLE thread = CreateRemoteThread(process, NULL, 0, run_handlers, (void *)CTRL_CLOSE_EVENT, 0, NULL);
    if (!thread) return 1;
    WaitForSingleObject(thread, INFINITE);
    if (WaitForSingleObject(process, 0) == WAIT_TIMEOUT) TerminateProcess(process, CONTROL_C_EXIT);
    return 0;
}

/* Holds a file open as a scanner does, until a draft has waited beside it for a moment. */
static int scan(const char *path) {
    HANDLE file = CreateFileA(path, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    note("started", "scanner");
    WIN32_FIND_DATAA draft;
    while (FindFirstFileA(".zhaohe-*", &draft) == INVALID_HANDLE_VALUE) Sleep(10);
    Sleep(200);
    return !CloseHandle(file);
}

int main(int count, char **words) {
    _setmode(1, _O_BINARY);
    const char *first = words[1], *last = words[count - 1];
    if (!strcmp(first, "close-console")) return close_console();
    if (!strcmp(first, "scan")) return scan(last);
    if (!strcmp(first, "info")) {
        printf("{\"0\": {\"index\": \"0\"}, \"2\": {\"index\": \"2\", \"pid\": %lu, \"adb_port\": " PORT "}}",
               pid_of("MuMuNxDevice.exe"));
        return 0;
    }
    char folder[MAX_PATH];
    GetCurrentDirectoryA(sizeof folder, folder);
    note("adb-folders", folder);
    if (!strcmp(first, "devices")) printf("List of devices attached\r\n127.0.0.1:" PORT "\tdevice\r\n");
    if (!strcmp(last, "screencap")) {
        Picture *picture = load("android-picture");
        fwrite(picture, 1, sizeof *picture + picture->width * picture->height * 4, stdout);
    }
    return 0;
}
