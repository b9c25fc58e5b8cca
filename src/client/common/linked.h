/* Text files that are linked into the program. mk/client.mk rebuilds it when one changes. */
#pragma once

/* Defines `const char name[]` as the text of a file below src/client. */
#define LINK_TEXT(name, path)                                                                      \
	__asm__(".pushsection .rodata\n" #name ": .incbin \"src/client/" path "\"\n"                   \
			".byte 0\n"                                                                            \
			".popsection\n");                                                                      \
	extern const char name[] __attribute__((visibility("hidden"))) /* NOLINT: it is a name */
