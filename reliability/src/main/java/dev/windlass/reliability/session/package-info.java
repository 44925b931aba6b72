/**
 * One connection: its states, its inbound path and its outbound path. Everything here runs under the endpoint's one lock,
 * {@link dev.windlass.reliability.session.Commons#lock}; the classes that the program calls take it themselves.
 */
@NullMarked
package dev.windlass.reliability.session;

import org.jspecify.annotations.NullMarked;
