/* Calling input functions on text that may not be valid for them. */
#ifndef TOPK_PG_ATTEMPT_H
#define TOPK_PG_ATTEMPT_H

/*
 * Runs a step that only parses and prints. Returns false if it finds its input
 * invalid, and passes any other error on.
 */
extern bool topk_attempt(void (*step)(void *argument), void *argument);

#endif
