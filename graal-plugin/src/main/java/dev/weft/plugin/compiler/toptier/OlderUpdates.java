package dev.weft.plugin.compiler.toptier;

import java.lang.reflect.Field;
import java.util.Map;
import jdk.graal.compiler.hotspot.JVMCIVersionCheck;
import jdk.internal.misc.Unsafe;
import jdk.vm.ci.services.JVMCIServiceLocator;
import org.jspecify.annotations.Nullable;

/**
 * Lets Graal be the top tier on each update of the JDK that Weft serves. Graal would abort a JVM that is older than
 * itself, and only an environment variable, which no flag can set, tells it otherwise.
 *
 * <p>This provides no service. It is one because JVMCI makes those just before it starts Graal.
 */
public final class OlderUpdates extends JVMCIServiceLocator {
    public OlderUpdates() throws NoSuchFieldException {
        // Only the top tier's flag puts Weft in the boot layer.
        if (ModuleLayer.boot().equals(OlderUpdates.class.getModule().getLayer())) {
            Field oldest = JVMCIVersionCheck.class.getDeclaredField("JVMCI_MIN_VERSIONS");
            Unsafe unsafe = Unsafe.getUnsafe();
            unsafe.ensureClassInitialized(JVMCIVersionCheck.class);
            unsafe.putReference(unsafe.staticFieldBase(oldest), unsafe.staticFieldOffset(oldest), Map.of());
        }
    }

    @Override
    protected <S> @Nullable S getProvider(Class<S> service) {
        return null;
    }
}
