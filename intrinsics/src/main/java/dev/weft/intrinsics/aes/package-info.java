/** The proof that some dataflow computes rounds of AES, and its rewrite to operations on whole blocks. */
@NullMarked
package dev.weft.intrinsics.aes;

import org.jspecify.annotations.NullMarked;
