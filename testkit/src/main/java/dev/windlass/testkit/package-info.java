/**
 * Bad networks for tests: {@link dev.windlass.testkit.SimNetwork} on virtual time, and
 * {@link dev.windlass.testkit.Impaired} on real sockets. A {@link dev.windlass.testkit.Link} describes the damage
 * to either. {@link dev.windlass.testkit.TransportConformance} checks a transport of your own.
 */
@NullMarked
package dev.windlass.testkit;

import org.jspecify.annotations.NullMarked;
