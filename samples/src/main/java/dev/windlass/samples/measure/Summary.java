package dev.windlass.samples.measure;

import dev.windlass.samples.cli.Json;
import java.util.List;

/**
 * What became of one stream.
 *
 * @param outOfOrder how many arrived after one that was sent later
 * @param broken each way in which the delivery mode broke its promise
 */
public record Summary(
        int sent, int delivered, long duplicates, long outOfOrder, long altered, Delays delays, List<String> broken) {

    /** Adds the figures to a JSON object, and returns it. */
    public Json writeTo(Json json) {
        return json.put("sent", sent)
                .put("delivered", delivered)
                .put("duplicates", duplicates)
                .put("outOfOrder", outOfOrder)
                .put("altered", altered)
                .put("minMs", delays.percentile(0))
                .put("p50Ms", delays.percentile(50))
                .put("p99Ms", delays.percentile(99))
                .put("worstMs", delays.percentile(100));
    }
}
