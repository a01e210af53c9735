#ifndef STACK_H
#define STACK_H

#include <stdbool.h>
#include <stddef.h>

typedef struct node {
    int value;
    struct node *next;
} node;

typedef struct {
    node *top;
} stack;

void stack_init(stack *s);
void stack_push(stack *s, int value);
/* False, and *value unchanged, if the stack is empty. */
bool stack_pop(stack *s, int *value);
size_t stack_size(const stack *s);
/* Frees every node, and leaves the stack empty. */
void stack_clear(stack *s);

#endif
