/** The vectorizer: it lays a body's iterations out in registers, and has a target select the instructions. */
@NullMarked
package dev.weft.lowering.vector;

import org.jspecify.annotations.NullMarked;
