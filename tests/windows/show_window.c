/* Minimises or restores the window whose title is given, and fails unless it then is so. */
#include <string.h>
#include <windows.h>

int main(int count, char **arguments) {
    HWND window = count == 3 ? FindWindowA(NULL, arguments[2]) : NULL;
    if (!window) return 2;
    if (strcmp(arguments[1], "is-minimised") == 0) return !IsIconic(window);
    int minimises = strcmp(arguments[1], "minimise") == 0;
    ShowWindow(window, minimises ? SW_MINIMIZE : SW_RESTORE);
    return !IsIconic(window) == minimises;
}
