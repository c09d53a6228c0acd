/* The whole check that a frame from outside has to pass. */
#ifndef TOPK_VALIDATE_H
#define TOPK_VALIDATE_H

#include "sketch/base/bytes.h"
#include "sketch/base/status.h"

extern topk_status topk_validate(topk_bytes frame);

#endif
