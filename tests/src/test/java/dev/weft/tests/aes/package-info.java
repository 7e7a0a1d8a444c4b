/** Software AES in real JVMs: released engines, engines of every other common form, and ciphers that are not AES. */
@NullMarked
package dev.weft.tests.aes;

import org.jspecify.annotations.NullMarked;
