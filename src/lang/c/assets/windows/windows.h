/* Stands in for the Windows calls that only dress up a console, in a rescue build. */
#pragma once
#pragma GCC system_header
#include <stdlib.h>

typedef void *HANDLE;

#define CP_UTF8 65001
#define STD_OUTPUT_HANDLE 0
#define GetStdHandle(which) ((HANDLE)0)
#define Sleep(milliseconds) ((void)(milliseconds))
#define SetConsoleCP(page) ((void)0)
#define SetConsoleOutputCP(page) ((void)0)
#define SetConsoleTextAttribute(console, colour) ((void)0)
