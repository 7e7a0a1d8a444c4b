/** GHASH in several spellings, and Bouncy Castle's GCM against published vectors and the JDK's provider. */
@NullMarked
package dev.weft.tests.ghash;

import org.jspecify.annotations.NullMarked;
