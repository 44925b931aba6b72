package dev.windlass.benchmarks.measure;

import java.util.List;
import java.util.stream.Stream;

/** Who is to blame for an allocation. */
public enum Allocator {
    WINDLASS,
    CIPHER,
    SOCKET,
    OTHER;

    /**
     * Blames the innermost frame that is Windlass, the harness, the JDK's cipher or its sockets. So a list that
     * Windlass grows is Windlass's. The parameter object that the cipher demands for each nonce is the cipher's.
     *
     * @param stack frames, innermost first, each starting with its class name
     */
    public static Allocator of(String allocatedClass, List<String> stack) {
        if (allocatedClass.equals("javax.crypto.spec.GCMParameterSpec")) {
            return CIPHER;
        }
        for (String frame : stack) {
            if (isIn(frame, "javax.crypto.", "com.sun.crypto.")) {
                return CIPHER;
            } else if (isIn(frame, "sun.nio.ch.")) {
                return SOCKET;
            } else if (isIn(frame, "dev.windlass.benchmarks.")) {
                return OTHER;
            } else if (isIn(frame, "dev.windlass.")) {
                return WINDLASS;
            }
        }
        return OTHER;
    }

    private static boolean isIn(String frame, String... packages) {
        return Stream.of(packages).anyMatch(frame::startsWith);
    }
}
