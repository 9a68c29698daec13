/* Tells AddressSanitizer which bytes of an arena are in use. To it a chunk is one block, so it
 * would otherwise see neither an overrun nor a use after a rewind. In other builds this does
 * nothing. */
#ifndef SPVSLIM_BASE_POISON_H
#define SPVSLIM_BASE_POISON_H

#if defined(__SANITIZE_ADDRESS__)
#define HAS_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HAS_ADDRESS_SANITIZER
#endif
#endif

#ifdef HAS_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#define POISON(memory, size) ASAN_POISON_MEMORY_REGION(memory, size)
#define UNPOISON(memory, size) ASAN_UNPOISON_MEMORY_REGION(memory, size)
#define RED_ZONE 32 /* bytes that stay poisoned after each allocation */
#else
#define POISON(memory, size) ((void)0)
#define UNPOISON(memory, size) ((void)0)
#define RED_ZONE 0
#endif

#endif
