package dev.weft.plugin.tools.aot;

import dev.weft.plugin.tools.aot.Prototype.Parameter;
import dev.weft.targets.arm.ArmTarget;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jdk.vm.ci.meta.JavaKind;

/** Writes the C header of a compiled function. A name from the class file is used only where it is harmless. */
public final class Header {
    private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_]\\w*");

    /** Macros are in capitals, and the types of stdint.h end in _t. */
    private static final Pattern PLAIN_NAME = Pattern.compile("[a-z]\\w*(?<!_t)");

    /** The words that C, C++ or their compilers reserve. */
    private static final Set<String> RESERVED =
            Set.of(("alignas alignof and and_eq asm auto bitand bitor bool break case"
                            + " catch char class compl concept const const_cast consteval constexpr constinit continue co_await"
                            + " co_return co_yield decltype default delete do double dynamic_cast else enum errno explicit export"
                            + " extern false float for friend goto if inline int linux long mutable namespace new noexcept not"
                            + " not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires"
                            + " restrict return short signed sizeof static static_assert static_cast struct switch template this"
                            + " thread_local throw true try typedef typeid typename typeof typeof_unqual union unix unsigned"
                            + " using virtual void volatile while xor xor_eq")
                    .split(" "));

    private static final String TEMPLATE = """
            /* Made by `weft aot` for %1$s, from %2$s. */
            #ifndef WEFT_FUNCTION_%3$s
            #define WEFT_FUNCTION_%3$s

            #include <stdint.h>

            #ifndef WEFT_OK
            %4$s#endif

            #ifdef __cplusplus
            extern "C" {
            #endif

            /*
             * Returns WEFT_OK, or else one of the other codes above, and has then written nothing.
             * An array is a pointer, aligned for its type, and a length in elements. NULL is Java's null.
             * %5$s
             */
            int32_t %3$s(%6$s);

            #ifdef __cplusplus
            }
            #endif

            #endif
            """;

    private Header() {}

    public static boolean isSymbol(String name) {
        return IDENTIFIER.matcher(name).matches() && !RESERVED.contains(name) && !name.startsWith("WEFT_");
    }

    static String write(String symbol, Prototype prototype, ArmTarget target) {
        String codes = Arrays.stream(Status.values())
                .map(status -> "/* %s */\n#define WEFT_%s %d\n"
                        .formatted(status.meaning.replace(". ", ".\n   "), status.name(), status.code()))
                .collect(Collectors.joining());
        return TEMPLATE.formatted(
                target.cpu().name(),
                prototype.javaName().replaceAll("[^\\w$.,()\\[\\] ]", "_"),
                symbol,
                codes,
                target.flushes()
                        ? "Arithmetic and comparisons on floats take subnormal numbers for zero, unlike Java's."
                        : "Floating point is exact, provided that FPSCR has its default mode.",
                parameters(prototype));
    }

    private static String parameters(Prototype prototype) {
        List<String> declarations = new ArrayList<>();
        Set<String> taken = new HashSet<>(prototype.result() == JavaKind.Void ? Set.of() : Set.of("result"));
        for (Parameter parameter : prototype.parameters()) {
            String name = parameter.name();
            if (!PLAIN_NAME.matcher(name).matches() || RESERVED.contains(name)) {
                name = "arg" + (prototype.parameters().indexOf(parameter) + 1);
            }
            declarations.add(type(parameter.kind()) + (parameter.isArray() ? " *" : " ") + unique(name, taken));
            if (parameter.isArray()) {
                declarations.add("int32_t " + unique(name + "_length", taken));
            }
        }
        if (prototype.result() != JavaKind.Void) {
            declarations.add(type(prototype.result()) + " *result");
        }
        return declarations.isEmpty() ? "void" : String.join(", ", declarations);
    }

    private static String unique(String wanted, Set<String> taken) {
        return taken.add(wanted) ? wanted : unique(wanted + "_", taken);
    }

    private static String type(JavaKind kind) {
        return kind.isNumericFloat()
                ? kind.getJavaName()
                : "%sint%d_t".formatted(kind.isUnsigned() ? "u" : "", Byte.SIZE * kind.getByteCount());
    }
}
