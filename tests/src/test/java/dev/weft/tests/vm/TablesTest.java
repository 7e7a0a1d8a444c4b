package dev.weft.tests.vm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.tests.harness.Jit;
import dev.weft.tests.harness.Jvm;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What looks constant may still change, and the proof that a user can opt in to must leave no trace. */
class TablesTest {
    private static final int COUNT = 1024;

    @Test
    void everyWriteByReflectionIsSeen() {
        Jvm.host().onRequest().run(Reflector.class);
    }

    @Test
    void aProofLoadsNoClassAndEndsWithARedefinition(@TempDir Path directory) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", Prover.class.getName());
        manifest.getMainAttributes().putValue("Can-Redefine-Classes", "true");
        Path agent = directory.resolve("agent.jar");
        new JarOutputStream(Files.newOutputStream(agent), manifest).close();
        Jvm.host()
                .onRequest()
                .with("-javaagent:" + agent, "-Dweft.tables.check=false")
                .run(Prover.class);
    }

    static final class Reflector {
        private static final Reflector ONE = new Reflector(1);
        private static TimeUnit unit = TimeUnit.SECONDS;
        private final int bias;

        private Reflector(int bias) {
            this.bias = bias;
        }

        static int aroundALoop(byte[] in, byte[] out) {
            for (int i = 0; i < out.length; i++) out[i] = (byte) (in[2 * i] + ONE.bias);
            return switch (unit) {
                case SECONDS -> 10;
                case DAYS -> 20;
                default -> 30;
            };
        }

        @SuppressWarnings("EnumOrdinal") // As the switch does.
        public static void main(String[] args) throws ReflectiveOperationException {
            byte[] in = new byte[2 * COUNT];
            byte[] out = new byte[COUNT];
            Jit.optimize(HexDigits.class, "encode", () -> HexDigits.encode(in, out));
            ((byte[]) field(HexDigits.class, "DIGITS").get(null))[0] = 'o';
            Jit.runVectorized(() -> HexDigits.encode(in, out));
            assertThat(out).containsOnly('o');

            Jit.optimize(Reflector.class, "aroundALoop", () -> aroundALoop(in, out));
            field(Reflector.class, "bias").setInt(ONE, 2);
            Class<?> switches = Class.forName(TablesTest.class.getName() + "$1");
            int[] cases = (int[])
                    field(switches, "$SwitchMap$java$util$concurrent$TimeUnit").get(null);
            cases[TimeUnit.SECONDS.ordinal()] = cases[TimeUnit.DAYS.ordinal()];
            Jit.runVectorized(() -> assertThat(aroundALoop(in, out)).isEqualTo(20));
            assertThat(out).containsOnly(2);
        }
    }

    /** Its own agent. */
    public static final class Prover {
        private static final String WRITER = HexDigits.class.getName() + "$Writer";
        private static Instrumentation instrumentation;

        private Prover() {}

        public static void premain(String options, Instrumentation granted) {
            instrumentation = granted;
        }

        public static void main(String[] args) throws Exception {
            byte[] in = new byte[COUNT];
            byte[] out = new byte[COUNT];
            Runnable encode = () -> HexDigits.encode(in, out);
            byte[] digits = (byte[]) field(HexDigits.class, "DIGITS").get(null);
            Jit.optimize(HexDigits.class, "encode", encode);
            assertThat(Arrays.stream(instrumentation.getAllLoadedClasses()).map(Class::getName))
                    .doesNotContain(WRITER);
            digits[0] = 'a';
            Jit.runVectorized(encode);
            assertThat(out).as("with a nestmate unread").containsOnly('a');

            HexDigits.Writer.write();
            Jit.optimize(HexDigits.class, "encode", encode);
            digits[0] = 'b';
            Jit.runVectorized(encode);
            assertThat(out).as("with the table proved").containsOnly('a');

            // After a first redefinition HotSpot discards only the code that depends on the class.
            instrumentation.redefineClasses(new ClassDefinition(HexDigits.Writer.class, writerOf("SPARE")));
            Jit.optimize(HexDigits.class, "encode", encode);
            instrumentation.redefineClasses(new ClassDefinition(HexDigits.Writer.class, writerOf("DIGITS")));
            assertThat(Jit.isInstalled(HexDigits.class, "encode")).isFalse();
            Jit.optimize(HexDigits.class, "encode", encode);
            HexDigits.Writer.write();
            Jit.runVectorized(encode);
            assertThat(out).as("with a nestmate that writes it").containsOnly('w');
        }

        private static byte[] writerOf(String table) throws IOException {
            try (InputStream file = HexDigits.class.getResourceAsStream("HexDigits$Writer.class")) {
                ClassFile files = ClassFile.of();
                return files.transformClass(
                        files.parse(file.readAllBytes()), ClassTransform.transformingMethodBodies((code, element) -> {
                            if (element instanceof FieldInstruction read) {
                                code.getstatic(read.owner().asSymbol(), table, read.typeSymbol());
                            } else {
                                code.with(element);
                            }
                        }));
            }
        }
    }

    private static Field field(Class<?> holder, String name) throws NoSuchFieldException {
        Field field = holder.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
