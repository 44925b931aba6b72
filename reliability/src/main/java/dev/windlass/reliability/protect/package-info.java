/** Seals and opens packets with AES-256-GCM, and steps their keys. */
@NullMarked
package dev.windlass.reliability.protect;

import org.jspecify.annotations.NullMarked;
