package dev.weft.tests.harness;

import java.io.IOException;
import java.io.InputStream;

/** Loads its own copies of another loader's classes, and bars every compiler from them. They are the oracle. */
public final class InterpretedLoader extends ClassLoader {
    private final ClassLoader original;

    public InterpretedLoader(ClassLoader original) {
        super("interpreted", getPlatformClassLoader());
        this.original = original;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try (InputStream in = original.getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (in == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] bytes = in.readAllBytes();
            Class<?> copy = defineClass(name, bytes, 0, bytes.length);
            Jit.keepInterpreted(copy);
            return copy;
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
