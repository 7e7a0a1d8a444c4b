/** Released ciphers that get a block in each lane. */
@NullMarked
package dev.weft.tests.ciphers;

import org.jspecify.annotations.NullMarked;
