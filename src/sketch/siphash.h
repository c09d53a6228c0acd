/* SipHash-1-3 (Aumasson and Bernstein), for tables under attack. */
#ifndef TOPK_SIPHASH_H
#define TOPK_SIPHASH_H

#include "bytes.h"

extern uint64_t topk_siphash(const uint64_t secret[2], topk_bytes input);

#endif
