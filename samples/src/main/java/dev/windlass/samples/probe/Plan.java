package dev.windlass.samples.probe;

import java.time.Duration;

/**
 * What a probe sends.
 *
 * @param duration how long to send a ping each interval, with a reliable message beside it
 * @param bulkBytes the most to send afterwards, to measure goodput
 * @param timeout how long to wait for the next missing echo
 */
record Plan(Duration duration, Duration interval, int sizeBytes, long bulkBytes, Duration timeout) {}
