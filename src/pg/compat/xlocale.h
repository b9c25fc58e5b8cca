/* A server built on an old glibc, as conda-forge's is, asks for this header. It left in 2.26. */
#include <locale.h>
