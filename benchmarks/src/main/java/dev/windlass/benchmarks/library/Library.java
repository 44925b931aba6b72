package dev.windlass.benchmarks.library;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;

/** Who takes part. */
public enum Library {
    WINDLASS("windlass", "Windlass"),
    RAW("raw", "raw UDP"),
    AERON("aeron", "Aeron"),
    QUIC("quic", "Netty QUIC"),
    KCP("kcp", "KCP"),
    WINDLASS_AERON_UDP("windlass-aeron-udp", "Windlass, Aeron UDP"),
    WINDLASS_AERON_IPC("windlass-aeron-ipc", "Windlass, Aeron IPC");

    private static final String AGRONA_EXPORT = "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED";
    private static final String AERON_TERM = "-Dwindlass.aeron.termLength=4m";

    private final String id;
    private final String title;

    Library(String id, String title) {
        this.id = id;
        this.title = title;
    }

    public static Library of(String id) {
        return Arrays.stream(values())
                .filter(library -> library.id.equals(id))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no library is named '" + id + "'; there are "
                        + Arrays.stream(values()).map(Library::id).toList()));
    }

    public String id() {
        return id;
    }

    public String title() {
        return title;
    }

    public boolean isWindlass() {
        return id.startsWith("windlass");
    }

    /** Returns the flags that this library needs, or that its makers advise for speed. */
    public List<String> jvmFlags() {
        return switch (this) {
            case WINDLASS, RAW -> List.of();
            case AERON -> List.of(AGRONA_EXPORT, "-Dagrona.disable.bounds.checks=true");
            case QUIC, KCP ->
                List.of(
                        "--enable-native-access=ALL-UNNAMED",
                        "-Dio.netty.noUnsafe=false",
                        "-Dio.netty.allocator.type=pooled",
                        "-Dio.netty.leakDetection.level=disabled");
            case WINDLASS_AERON_UDP -> List.of(AGRONA_EXPORT, AERON_TERM);
            case WINDLASS_AERON_IPC -> List.of(AGRONA_EXPORT, AERON_TERM, "-Dwindlass.aeron.media=ipc");
        };
    }

    /** Makes a thread of the kind that this library runs best on. */
    public Thread newThread(Runnable task) {
        return this == QUIC || this == KCP ? NettyThreads.newThread(task) : new Thread(task);
    }

    public Side open(SideOptions options, Inbox inbox) throws IOException, GeneralSecurityException {
        return switch (this) {
            case WINDLASS -> new WindlassSide("nio", options, inbox);
            case WINDLASS_AERON_UDP, WINDLASS_AERON_IPC -> new WindlassSide("aeron", options, inbox);
            case RAW -> new RawSide(options, inbox);
            case AERON -> new AeronSide(options, inbox);
            case QUIC -> new QuicSide(options, inbox);
            case KCP -> new KcpSide(options, inbox);
        };
    }
}
