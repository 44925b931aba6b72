/** A UDP relay that delays, drops and throttles every library's datagrams alike. */
@NullMarked
package dev.windlass.benchmarks.relay;

import org.jspecify.annotations.NullMarked;
