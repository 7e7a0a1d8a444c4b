/** SHA-1 and SHA-256 in released and in invented spellings, and hashes that are nearly those. */
@NullMarked
package dev.weft.tests.sha;

import org.jspecify.annotations.NullMarked;
