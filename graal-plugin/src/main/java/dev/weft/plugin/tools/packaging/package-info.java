/**
 * A step of the build, which readies Weft's jars for a quick first compilation. Nothing uses it at run time.
 */
@NullMarked
package dev.weft.plugin.tools.packaging;

import org.jspecify.annotations.NullMarked;
