/** The proof that the array in a static final field never changes, so that code need not check it at run time. */
@NullMarked
package dev.weft.plugin.compiler.tables;

import org.jspecify.annotations.NullMarked;
