/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Hides from LeakSanitizer what libraries allocate before main(). GLib 2.74
 * leaks its first table of quarks on purpose, once it has outgrown it. */
#include <sanitizer/lsan_interface.h>

__attribute__ ((section (".preinit_array"),
    used)) static void (*const before_libraries) (void) = __lsan_disable;

__attribute__ ((constructor)) static void
after_libraries (void)
{
  __lsan_enable ();
}
