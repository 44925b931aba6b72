package dev.windlass.reliability.support;

import dev.windlass.core.spi.TransportProvider;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds the transports that are present and picks one. */
public final class TransportChoice {
    private static final String PROPERTY = "windlass.transport";

    // A service iterator only tries to move past a failure, so one that never does must not hang the caller.
    private static final int MAX_FAILURES_PER_SOURCE = 32;

    private static final Set<String> LOGGED = ConcurrentHashMap.newKeySet();

    private record Found(TransportProvider provider, String name, int priority) {}

    private final Map<String, Found> byName = new TreeMap<>();
    private final Set<String> failures = new LinkedHashSet<>();

    private TransportChoice() {}

    /**
     * Returns the transport with this name; without one, the one that the system property {@code windlass.transport}
     * names; without that, the one with the highest priority.
     *
     * @throws IllegalStateException if no transport is present, or none has the name
     */
    public static TransportProvider choose(@Nullable String name) {
        // Plug-in hosts and game launchers often set a context class loader that cannot see this library's jars.
        List<Iterable<TransportProvider>> sources = new ArrayList<>();
        ClassLoader own = TransportChoice.class.getClassLoader();
        sources.add(ServiceLoader.load(TransportProvider.class, own));
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        if (context != null && !context.equals(own)) {
            sources.add(ServiceLoader.load(TransportProvider.class, context));
        }
        return choose(name, System.getProperty(PROPERTY), sources);
    }

    static TransportProvider choose(
            @Nullable String name, @Nullable String property, List<Iterable<TransportProvider>> sources) {
        TransportChoice choice = new TransportChoice();
        sources.forEach(choice::collect);
        if (name != null && !name.isBlank()) {
            return choice.pick(name.strip(), "named by the program");
        }
        if (property != null && !property.isBlank()) {
            return choice.pick(property.strip(), "named by the system property " + PROPERTY);
        }
        return choice.pick(null, "highest priority");
    }

    private void collect(Iterable<TransportProvider> source) {
        Iterator<TransportProvider> providers = source.iterator();
        int failed = 0;
        while (failed < MAX_FAILURES_PER_SOURCE) {
            try {
                if (!providers.hasNext()) {
                    return;
                }
                TransportProvider provider = providers.next();
                Found found = new Found(provider, provider.name().toLowerCase(Locale.ROOT), provider.priority());
                byName.merge(found.name(), found, (first, next) -> next.priority() > first.priority() ? next : first);
            } catch (ServiceConfigurationError | LinkageError | RuntimeException e) {
                failures.add(e.getCause() == null ? e.toString() : e + " (" + e.getCause() + ")");
                failed++;
            }
        }
    }

    private TransportProvider pick(@Nullable String name, String why) {
        String broken = failures.isEmpty() ? "" : " Failed to load: " + String.join("; ", failures);
        if (byName.isEmpty()) {
            throw new IllegalStateException("No transport is present. Add the jar dev.windlass:windlass-transport-nio"
                    + " to the class path or module path. jlink leaves providers out unless told:"
                    + " give it --add-modules dev.windlass.transport.nio." + broken);
        }
        String known = String.join(", ", byName.keySet());
        Found chosen = name == null
                ? byName.values().stream()
                        .max(Comparator.comparingInt(Found::priority))
                        .orElseThrow()
                : byName.get(name.toLowerCase(Locale.ROOT));
        if (chosen == null) {
            throw new IllegalStateException("Unknown transport \"" + name + "\" (" + why + "). Present: " + known
                    + ". Choose one of these, or add the transport's jar (with jlink, also to --add-modules)."
                    + broken);
        }
        String line = "Using the transport " + chosen.name() + " (" + why + "). Present: " + known + "." + broken;
        if (!failures.isEmpty() && LOGGED.add(line)) {
            Log.ENDPOINT.warn(line, null);
        } else if (byName.size() > 1 && LOGGED.add(line)) {
            Log.ENDPOINT.info(line);
        }
        return chosen.provider();
    }
}
