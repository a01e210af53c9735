#include "stack.h"

#include <stdlib.h>

void stack_init(stack *s) {
    s->top = NULL;
}

void stack_push(stack *s, int value) {
    node *pushed = malloc(sizeof *pushed);
    pushed->value = value;
    pushed->next = s->top;
    s->top = pushed;
}

bool stack_pop(stack *s, int *value) {
    node *popped = s->top;
    if (popped == NULL) {
        return false;
    }
    *value = popped->value;
    s->top = popped->next;
    free(popped);
    return true;
}

size_t stack_size(const stack *s) {
    size_t size = 0;
    for (const node *at = s->top; at != NULL; at = at->next) {
        size++;
    }
    return size;
}

void stack_clear(stack *s) {
    int ignored;
    while (stack_pop(s, &ignored)) {
    }
}
