// Checks that end the program with the line and the library's message.

#include <stdio.h>
#include <stdlib.h>

#include "millpond.h"

static inline void expect(bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\nlast error: %s\n", file, line, text, mp_last_error());
        exit(1);
    }
}

#define EXPECT(claim) expect(claim, #claim, __FILE__, __LINE__)
#define OK(call) expect((call) == MP_OK, #call, __FILE__, __LINE__)
#define V(x, y) ((MpVec2){x, y})
#define LENGTH(array) (sizeof(array) / sizeof *(array))
