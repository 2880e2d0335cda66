/* MuMu's player: a manager window, a toolbar, and a game window that shows `window-picture` under a bar.
 * `window` holds "minimised", "black" or "hung", and `cover` "on" for a window over the game. */
#include "state.h"

enum { LEFT = 150, TOP = 200, BAR = 30 };
static HWND game, display, cover;
static Picture *shown;
static int is_black;

static int bytes_of(const Picture *picture) { return picture->width * picture->height * 4; }

static void follow_state(void) {
    while (says("window", "hung")) Sleep(50);
    int minimised = says("window", "minimised"), black = says("window", "black");
    if (minimised != !!IsIconic(game)) ShowWindow(game, minimised ? SW_MINIMIZE : SW_RESTORE);
    int covered = says("cover", "on");
    if (covered != !!IsWindowVisible(cover)) ShowWindow(cover, covered ? SW_SHOW : SW_HIDE);
    Picture *next = load("window-picture");
    if (next && (black != is_black || memcmp(next->rgba, shown->rgba, bytes_of(shown)))) {
        memcpy(shown->rgba, next->rgba, bytes_of(shown));
        is_black = black;
        InvalidateRect(display, NULL, FALSE);
    }
    free(next);
}

static LRESULT CALLBACK handle(HWND window, UINT message, WPARAM first, LPARAM second) {
    if (message == WM_TIMER) follow_state();
    if (message != WM_PAINT || window != display) return DefWindowProcW(window, message, first, second);
    unsigned char *bgra = calloc(bytes_of(shown), 1);
    for (int at = 0; at < bytes_of(shown) && !is_black; at += 4)
        for (int channel = 0; channel < 3; channel++) bgra[at + channel] = shown->rgba[at + 2 - channel];
    BITMAPINFO format = {{sizeof(BITMAPINFOHEADER), shown->width, -shown->height, 1, 32}};
    PAINTSTRUCT paint;
    SetDIBitsToDevice(BeginPaint(window, &paint), 0, 0, shown->width, shown->height, 0, 0, 0, shown->height,
                      bgra, &format, DIB_RGB_COLORS);
    EndPaint(window, &paint);
    free(bgra);
    return 0;
}

/* The place and the size are those of the inside. */
static HWND open_window(const wchar_t *title, DWORD style, HWND parent, int x, int y, int width, int height) {
    RECT rect = {x, y, x + width, y + height};
    AdjustWindowRect(&rect, style, FALSE);
    return CreateWindowW(L"stand-in", title, style, rect.left, rect.top, rect.right - rect.left,
                         rect.bottom - rect.top, parent, NULL, NULL, NULL);
}

int main(void) {
    SetProcessDPIAware();
    shown = load("window-picture");
    WNDCLASSW class = {.lpfnWndProc = handle, .lpszClassName = L"stand-in",
                       .hbrBackground = GetStockObject(LTGRAY_BRUSH)};
    RegisterClassW(&class);
    int width = shown->width, height = shown->height;
    DWORD framed = WS_OVERLAPPEDWINDOW | WS_VISIBLE;
    open_window(L"MuMu模拟器", framed, NULL, 900, 100, 900, 700);
    open_window(L"MuMuNxDevice", WS_POPUP | WS_VISIBLE, NULL, LEFT + width + 20, TOP, 40, height);
    game = open_window(L"MuMu安卓设备", framed, NULL, LEFT, TOP, width, height + BAR);
    display = open_window(L"nemudisplay", WS_CHILD | WS_VISIBLE, game, 0, BAR, width, height);
    cover = open_window(L"cover", WS_POPUP, NULL, LEFT, TOP, width, height + BAR);
    SetTimer(game, 1, 40, NULL);
    note("started", "player");
    for (MSG message; GetMessageW(&message, NULL, 0, 0) > 0;) DispatchMessageW(&message);
}
