/**
 * The poll loop, routing, the connection table, timers and callback dispatch.
 *
 * <p>There are two locks. One thread at a time owns the I/O, and with it the transport and the workspace. Any thread may
 * take the state lock, briefly; the owner of the I/O takes it second.
 */
@NullMarked
package dev.windlass.reliability.engine;

import org.jspecify.annotations.NullMarked;
