/* MuMu's capture library, which shows `android-picture`. `library` holds "off", or "crash" or "hang" for
 * one call. Like the real one it prints. What happens to it is noted in `library-log`. */
#include "state.h"

enum { INSTANCE = 2, HANDLE_OF_INSTANCE = 7, DISPLAY = 3 };

__declspec(dllexport) int nemu_connect(const wchar_t *root, int instance) {
    wchar_t manager[1024];
    wcscat(wcscpy(manager, root), L"\\nx_main\\MuMuManager.exe");
    int is_root = GetFileAttributesW(manager) != INVALID_FILE_ATTRIBUTES;
    note("library-log", "connect");
    return is_root && instance == INSTANCE && !says("library", "off") ? HANDLE_OF_INSTANCE : 0;
}

__declspec(dllexport) void nemu_disconnect(int handle) { note("library-log", "disconnect"); }

__declspec(dllexport) int nemu_get_display_id(int handle, const char *package, int clone) {
    return strcmp(package, "default") ? -1 : DISPLAY;
}

__declspec(dllexport) int nemu_capture_display(int handle, unsigned display, int size, int *width, int *height,
                                               unsigned char *pixels) {
    printf("capturing\n");
    fprintf(stderr, "capturing\n");
    fflush(NULL);
    int crash = says("library", "crash"), hang = says("library", "hang");
    if (crash || hang) {
        remove(state_path("library"));
        note("library-log", crash ? "crash" : "hang");
        if (crash) *(volatile int *)NULL = 1;
        Sleep(INFINITE);
    }
    if (handle != HANDLE_OF_INSTANCE || display != DISPLAY || says("library", "off")) return 1;
    Picture *picture = load("android-picture");
    *width = picture->width;
    *height = picture->height;
    int row = picture->width * 4;
    for (int y = 0; y < picture->height && size >= row * picture->height; y++)
        memcpy(pixels + y * row, picture->rgba + (picture->height - 1 - y) * row, row);
    free(picture);
    return 0;
}

__declspec(dllexport) int nemu_input_event_touch_down(int handle, int display, int x, int y) {
    note("library-log", "input");
    return 0;
}
