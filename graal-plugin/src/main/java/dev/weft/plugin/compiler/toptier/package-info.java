/** The conventional form of a Graal plugin: a named compiler configuration, for a JVM whose top tier is Graal. */
@NullMarked
package dev.weft.plugin.compiler.toptier;

import org.jspecify.annotations.NullMarked;
