package dev.windlass.transport.aeron;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The checked settings of one transport. A null directory means an embedded driver. */
record Settings(boolean ipc, @Nullable Path directory, int termLength, int maxSessions) {
    static final String MEDIA = "windlass.aeron.media";
    static final String DIRECTORY = "windlass.aeron.dir";
    static final String TERM_LENGTH = "windlass.aeron.termLength";
    static final String MAX_SESSIONS = "windlass.aeron.maxSessions";

    private static final int LONGEST_TERM = 8 << 20;
    private static final int DEFAULT_TERM = 256 << 10;

    // A quarter over an endpoint's default maxConnections, so that a full server can still say that it is full.
    private static final int DEFAULT_SESSIONS = 1280;

    static Settings read(Function<String, @Nullable String> source) throws IOException {
        return new Settings(
                parse(source, MEDIA, Settings::isIpc, false),
                source.apply(DIRECTORY) == null ? null : parse(source, DIRECTORY, Settings::directory, Path.of("")),
                parse(source, TERM_LENGTH, text -> checkTermLength(size(text)), DEFAULT_TERM),
                parse(source, MAX_SESSIONS, text -> checkMaxSessions(number(text)), DEFAULT_SESSIONS));
    }

    /** Returns whether a datagram leaves only once this process steps its driver. */
    boolean embedsUdpDriver() {
        return !ipc && directory == null;
    }

    static int checkTermLength(long sizeBytes) {
        if (sizeBytes < 64 << 10 || sizeBytes > LONGEST_TERM || Long.bitCount(sizeBytes) != 1) {
            throw new IllegalArgumentException("termLength must be a power of two from 64k to 8m, not " + sizeBytes);
        }
        return (int) sizeBytes;
    }

    static int checkMaxSessions(int count) {
        if (count < 1 || count > 16_384) {
            throw new IllegalArgumentException("maxSessions must be from 1 to 16384, not " + count);
        }
        return count;
    }

    private static <T> T parse(
            Function<String, @Nullable String> source, String key, Function<String, T> parser, T fallback)
            throws IOException {
        String text = source.apply(key);
        try {
            return text == null ? fallback : parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new IOException("bad setting " + key + "=" + text + ": " + e.getMessage(), e);
        }
    }

    private static boolean isIpc(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "ipc", "aeron:ipc" -> true;
            case "udp", "aeron:udp" -> false;
            default -> throw new IllegalArgumentException("use udp or ipc");
        };
    }

    private static Path directory(String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("name a running driver's aeron.dir, or leave the setting out");
        }
        return Path.of(text).toAbsolutePath().normalize();
    }

    private static long size(String text) {
        String size = text.strip().toLowerCase(Locale.ROOT);
        int shift = size.endsWith("k") ? 10 : size.endsWith("m") ? 20 : 0;
        return (long) number(shift == 0 ? size : size.substring(0, size.length() - 1)) << shift;
    }

    private static int number(String text) {
        try {
            return Integer.parseInt(text.strip());
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("it is not a whole number", e);
        }
    }
}
