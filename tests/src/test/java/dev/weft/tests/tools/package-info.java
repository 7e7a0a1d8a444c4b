/** The commands whose output does not depend on timing. */
@NullMarked
package dev.weft.tests.tools;

import org.jspecify.annotations.NullMarked;
