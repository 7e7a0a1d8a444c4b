package dev.weft.plugin.compiler.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.plugin.agent.hotspot.Jvmci;
import java.lang.invoke.MethodHandles;
import jdk.vm.ci.runtime.JVMCI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ConstantTablesTest {
    static Class<?>[] safe() {
        return SafeTables.class.getDeclaredClasses();
    }

    static Class<?>[] unsafe() {
        return UnsafeTables.class.getDeclaredClasses();
    }

    @ParameterizedTest
    @MethodSource("safe")
    void provesATableThatIsOnlyRead(Class<?> holder) throws ReflectiveOperationException {
        assertThat(isConstant(holder)).as(holder.getSimpleName()).isTrue();
    }

    @ParameterizedTest
    @MethodSource("unsafe")
    void refusesATableThatMayChange(Class<?> holder) throws ReflectiveOperationException {
        assertThat(isConstant(holder)).as(holder.getSimpleName()).isFalse();
    }

    private static boolean isConstant(Class<?> holder) throws ReflectiveOperationException {
        MethodHandles.lookup().ensureInitialized(Elsewhere.class);
        for (Class<?> nestmate : holder.getNestMembers()) {
            Jvmci.type(nestmate).link();
        }
        MethodHandles.lookup().ensureInitialized(holder);
        var meta = JVMCI.getRuntime().getHostJVMCIBackend().getMetaAccess();
        return new ConstantTables(_ -> {}).isConstant(meta.lookupJavaField(holder.getDeclaredField("TABLE")));
    }
}
