package dev.windlass.reliability.session;

/** What became of a sealed packet. */
enum Intake {
    ACCEPTED,
    DUPLICATE,
    INVALID
}
