/* How the functions that hand a block to the program tell blocks.c of it. */
#pragma once
#include "page.h"

/* In such a function: who called it, and the caller's frame. Its own frame is gone after a tail call. */
#define CALLER __builtin_return_address(0), *(void **)__builtin_frame_address(0)

enum block_kind { MALLOC, NEW, STREAM };

/* Each returns the block, which counts only if the program's own code is the caller. */
INTERNAL void *watch(void *block, size_t size, enum block_kind kind, void *caller, void *frame);
/* For a `FILE` or a `DIR`, which closing frees. */
#define OPENED(stream) watch(stream, 0, STREAM, CALLER)
/* `exit` runs no destructor for the variables of the functions that are under way. */
INTERNAL void keep_objects_on_stack(void *caller, void *frame);
