/** What the pipeline hands to a back end: entry checks, a kernel, and the values from which the loop resumes. */
@NullMarked
package dev.weft.lowering.plan;

import org.jspecify.annotations.NullMarked;
