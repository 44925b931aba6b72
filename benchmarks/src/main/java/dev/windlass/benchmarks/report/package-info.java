/** Results as Markdown, JSON and SVG. */
@NullMarked
package dev.windlass.benchmarks.report;

import org.jspecify.annotations.NullMarked;
