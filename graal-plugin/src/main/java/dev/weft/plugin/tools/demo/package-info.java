/** Workloads for {@code weft demo} and {@code weft doctor}. They run as an ordinary application, in JVMs of their own. */
@NullMarked
package dev.weft.plugin.tools.demo;

import org.jspecify.annotations.NullMarked;
