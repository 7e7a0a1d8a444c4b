package dev.weft.tests.harness;

import static java.lang.annotation.ElementType.METHOD;
import static java.lang.annotation.ElementType.PARAMETER;
import static java.lang.annotation.RetentionPolicy.RUNTIME;

import java.lang.annotation.Retention;
import java.lang.annotation.Target;

/**
 * Marks a static method to check against the interpreter. Its parameters may be primitives, arrays of primitives with
 * one or two dimensions, and {@code ByteBuffer}s. The annotations below say what a valid call of size {@code n} looks
 * like, and {@link Arguments} derives the invalid ones.
 *
 * <pre>
 * &#64;Case
 * static void alpha(&#64;Length(per = 4) byte[] rgba, byte[] alpha, &#64;Count int n) { ... }
 * </pre>
 */
@Retention(RUNTIME)
@Target(METHOD)
public @interface Case {
    Expect value() default Expect.VECTORIZED;

    /** Passes that the report must name. */
    String[] passes() default {};

    /**
     * The methods for Weft to compile, when this one only drives them: {@code pkg.Class#name}, or {@code $Nested#name}
     * or {@code #name} within this class. Every overload is compiled.
     */
    String[] compile() default {};

    /** A method of this class to interpret in place of this one, where an option changes the result on purpose. */
    String sameAs() default "";

    /** Whether to try only valid arguments, which keep the call out of the interpreter. */
    boolean validOnly() default false;

    /**
     * Whether the case may be tried again in a JVM of its own, if it is right but not taken as expected. This is for one
     * that calls a helper of the JDK, whose profile earlier cases have shaped.
     */
    boolean sharesProfiles() default false;

    /** What Weft must do with the case. Whatever it does, the results must be the interpreter's. */
    enum Expect {
        /** Install code whose vector kernel then runs. */
        VECTORIZED,
        /** Install code, perhaps all scalar. */
        INSTALLED,
        DECLINED,
        ANYTHING
    }

    /** An array or buffer of {@code per * n + plus} elements. Without this it has {@code n}. */
    @Retention(RUNTIME)
    @Target(PARAMETER)
    @interface Length {
        int per() default 1;

        int plus() default 0;
    }

    /** An array of this length, whatever {@code n} is. */
    @Retention(RUNTIME)
    @Target(PARAMETER)
    @interface Table {
        int value();

        /** Whether the entries are a GF(2)-affine function of the index. */
        boolean affine() default false;
    }

    /** The number of rows of an array with two dimensions. */
    @Retention(RUNTIME)
    @Target(PARAMETER)
    @interface Rows {
        int value();
    }

    /** An {@code int} that is {@code n}. */
    @Retention(RUNTIME)
    @Target(PARAMETER)
    @interface Count {}

    /** An {@code int} at which a range starts. Every array and buffer that is not a table gets room for it. */
    @Retention(RUNTIME)
    @Target(PARAMETER)
    @interface Offset {}

    /** The inclusive limits of a number, or of an array's elements. Without this, integers have any value. */
    @Retention(RUNTIME)
    @Target(PARAMETER)
    @interface Range {
        int min() default 0;

        int max();
    }

    /**
     * An {@code int} or {@code long} that leaves its {@link Range} for any value, or a {@link Table} that gets any shorter
     * length, in trials of their own. No such value may make the call take long.
     */
    @Retention(RUNTIME)
    @Target(PARAMETER)
    @interface Wild {}

    /** A buffer outside the heap. */
    @Retention(RUNTIME)
    @Target(PARAMETER)
    @interface Direct {}
}
