/**
 * All of Weft that an application's class path ever holds. It loads the rest in a class loader of its own, and is
 * compiled for Java 11, so that an older JDK gets a message and not a class version error.
 */
@NullMarked
package dev.weft.plugin.boot;

import org.jspecify.annotations.NullMarked;
